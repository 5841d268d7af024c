// What is laid on the cloth: the wait for friends, the call, a round's scores and the ending.

import { copyButton, html, setAttribute } from "../elements.js";
import { showValue } from "../verdicts.js";
import { SEATS, placeText, scoreText } from "../words.js";
import { button, does, grid, gridRow, linkButton, mainButton, shownName, signed } from "./parts.js";

const whole = (link) => new URL(link, location.href).href;
const title = (...text) => html("h2", { tabindex: -1 }, text);
const row = (...buttons) => html("div", { class: "pl-buttons" }, buttons);
const tipLine = (tip) => tip && html("p", { class: "pl-tip" }, tip);

function shareButton(label, copyLabel, link) {
  if (!navigator.share) return copyButton(copyLabel, () => whole(link));
  // It also fails when the person closes the sheet.
  return button(label, () => navigator.share({ title: "Call Break", url: whole(link) }).catch(() => {}));
}

export function waitingPanel(state, start) {
  const { invitation, seats } = state;
  const open = seats.filter((sitter) => sitter.kind === "open").length;
  const sitter = ({ kind }, seat) =>
    html("li", { "data-kind": kind }, kind === "open" ? "Open seat" : shownName(state, seat));
  const where = invitation?.code_url && ` at ${whole(invitation.code_url).replace(/^https?:\/\//, "")}`;
  return [
    title(open ? `Waiting for ${open} more` : "Getting ready"),
    html("ul", { class: "pl-seats" }, seats.map(sitter)),
    state.notice && html("p", {}, state.notice),
    invitation && [
      html("p", {}, "Send your friends the link, or have them type this code", where),
      html("p", { class: "pl-code" }, invitation.code),
      html("input", {
        readonly: true,
        value: whole(invitation.link),
        "aria-label": "The invitation's link",
        focus: (event) => event.target.select(),
      }),
    ],
    row(
      invitation && shareButton("Send the link", "Copy the link", invitation.link),
      state.can_start && mainButton("Start with bots", start),
    ),
  ];
}

export function callPanel(legal, tip, press, choose) {
  const buttons = legal.map((call) => button(String(call), (event) => press(call, event), { "data-move": call }));
  const keydown = (event) => {
    const at = buttons.indexOf(event.target);
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    const to = step ? (at + step + legal.length) % legal.length : legal.indexOf(Number(event.key));
    if (to < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    buttons[to].focus();
    choose(legal[to]);
  };
  const group = { class: "pl-calls", role: "group", "aria-label": "Your call", "data-many": legal.length > 8, keydown };
  return [title("How many tricks will you win?"), tipLine(tip), html("div", group, buttons)];
}

export function markCalls(panel, chosen, hint) {
  for (const each of panel.querySelectorAll("[data-move]")) {
    showValue(each, each.dataset.move, hint);
    setAttribute(each, "aria-pressed", String(Number(each.dataset.move) === chosen));
  }
}

export function summaryPanel(state, { ends, deal, sheet, totals }, tip) {
  if (ends === "redealt") {
    return [title("The cards are dealt again"), html("p", {}, state.view.redeals[deal.redeals.length])];
  }
  const { calls, won, made, scores } = sheet.at(-1);
  const line = (seat) =>
    gridRow(
      [
        shownName(state, seat),
        `${won[seat]} of ${calls[seat]}`,
        html("b", { class: made[seat] ? "cb-good" : "cb-bad" }, signed(scores[seat])),
        scoreText(totals[seat]),
      ],
      { "data-mine": seat === state.seat },
    );
  const order = [...SEATS].sort((a, b) => totals[b] - totals[a]);
  return [
    title(made[state.seat] ? "You made your call" : "Your call was broken"),
    grid([`Round ${deal.round}`, "Won", "Score", "Total"], order.map(line)),
    tipLine(tip),
  ];
}

export function endingPanel(state, ask, leaveUrl) {
  const { result, faults } = state.view;
  const ending = state.ending ?? {};
  const order = [...SEATS].sort((a, b) => result.places[a] - result.places[b]);
  const winners = order.filter((seat) => result.places[seat] === 1);
  const line = (seat) => {
    const who = [`${placeText(result.places[seat])} `, shownName(state, seat)];
    const prize = result.prizes[seat];
    const cells = [who, scoreText(result.counted[seat]), signed(prize, String(prize))];
    return gridRow(cells, { "data-mine": seat === state.seat });
  };
  return [
    title(winners.length === 1 ? [does(state, winners[0], "win"), "!"] : "First place is shared"),
    grid(["Place", "Total", "Prize"], order.map(line)),
    faults.map(({ seat, words }) =>
      html("p", {}, shownName(state, seat), ` ${words}, so its total is lowered and it is placed last.`),
    ),
    ending.comparison?.length > 0 && comparison(result.counted[state.seat], ending.comparison),
    ending.note && html("p", {}, ending.note),
    row(
      ending.again && mainButton("Play again", () => ask("again/")),
      ending.review && html("button", { type: "button", click: () => ask("review/") }, "Review my play"),
      linkButton("Watch replay", ending.replay_url),
      ending.share_url && shareButton("Share", "Copy the link", ending.share_url),
      (ending.links ?? []).map(({ label, url }) => linkButton(label, url)),
      linkButton("Leave", leaveUrl),
    ),
  ];
}

function comparison(total, bots) {
  const line = ({ name, total, url, fault, mine }) => {
    const who = [html(url ? "a" : "bdi", { href: url }, name), fault && " (fault)"];
    return gridRow([who, scoreText(total)], { "data-mine": mine });
  };
  const all = [{ name: "You", total, mine: true }, ...bots].sort((a, b) => b.total - a.total);
  return grid(["With the same cards", "Total"], all.map(line));
}

export function closedPanel(message, leaveUrl) {
  return [title("This table is closed"), html("p", {}, message), row(linkButton("Find another table", leaveUrl))];
}
