// What is always at hand, each in a sheet that slides over the table: scores, last trick and menu.

import { cardElement, showFace } from "../cards.js";
import { html } from "../elements.js";
import { SEATS, scoreText } from "../words.js";
import { SPEEDS } from "./pacing.js";
import { button, does, grid, gridRow, isAlone, linkButton, redraw, shownName, signed } from "./parts.js";
import { preferences } from "./preferences.js";
import { howToPlay } from "./teaching.js";

const LEAVING = "Leave the table?";

export class Sheets {
  #title = html("h2", { id: "pl-sheet-title" });
  #body = html("div", { class: "pl-sheet-body", tabindex: 0, role: "group", "aria-labelledby": "pl-sheet-title" });
  #open = null;
  #openings = 0;
  #leaveUrl;
  #onChange;
  #onLeave;
  element = html(
    "dialog",
    {
      class: "pl-sheet",
      "aria-labelledby": "pl-sheet-title",
      click: (event) => event.target === this.element && this.element.close(),
    },
    html(
      "div",
      {},
      this.#title,
      this.#body,
      button("Close", () => this.element.close()),
    ),
  );

  constructor(leaveUrl, onChange, onLeave) {
    this.#leaveUrl = leaveUrl;
    this.#onChange = onChange;
    this.#onLeave = onLeave;
  }

  opener(name) {
    return button(name, () => this.#show(name), { "aria-haspopup": "dialog" });
  }

  #show(name) {
    this.#open = this.#title.textContent = name;
    this.#openings += 1;
    this.#onChange();
    if (this.element.open) this.#body.focus();
    else this.element.showModal();
  }

  /** A seat cannot be taken back, so giving one up needs a second press. */
  #wayOut(state) {
    const seated = this.#leaveUrl && ["waiting", "playing"].includes(state?.status);
    return seated
      ? button("Leave the table", () => this.#show(LEAVING))
      : linkButton("Leave the table", this.#leaveUrl);
  }

  draw(state, position) {
    if (this.#open === "Menu") {
      redraw(this.#body, ["menu", !position, this.#openings], () =>
        menu(state?.view?.rules, this.#wayOut(state), this.#onChange),
      );
    } else if (this.#open === LEAVING) {
      redraw(this.#body, [LEAVING, state.status, state.seats], () => leaving(state, this.#leaveUrl, this.#onLeave));
    } else if (this.#open === "Scores") {
      const { sheet, calls, won, deal } = position;
      redraw(this.#body, [sheet, calls, won, deal.redeals], () => scores(state, position));
    } else if (this.#open) {
      redraw(this.#body, position.lastTrick, () => lastTrick(state, position.lastTrick));
    }
  }
}

function scores(state, { sheet, calls, won, totals, deal }) {
  const tricks = (won, call) => html("small", {}, call ? `${won} of ${call}` : "–");
  const rows = sheet.map((row, at) => {
    const score = (seat) => html("b", { class: row.made[seat] ? "cb-good" : "cb-bad" }, signed(row.scores[seat]));
    return gridRow([at + 1, ...SEATS.map((seat) => [score(seat), " ", tricks(row.won[seat], row.calls[seat])])]);
  });
  if (sheet.length < deal.round)
    rows.push(gridRow([deal.round, ...SEATS.map((seat) => tricks(won[seat], calls[seat]))]));
  rows.push(gridRow(["Total", ...totals.map((total) => html("b", {}, scoreText(total)))]));
  return [
    grid(["Round", ...SEATS.map((seat) => shownName(state, seat))], rows),
    html("p", { class: "cb-muted" }, "“2 of 3” means 2 tricks won, of 3 called."),
    deal.redeals.map((why) => html("p", {}, `Round ${deal.round} was dealt again. ${why}`)),
  ];
}

function lastTrick(state, moves) {
  if (!moves.length) return html("p", {}, "No trick has been played yet.");
  const { winner } = moves[3];
  const one = ({ seat, card }) => {
    const face = cardElement();
    showFace(face, card);
    return html("li", { "data-wins": seat === winner }, face, shownName(state, seat));
  };
  return [html("ol", { class: "pl-last" }, moves.map(one)), html("p", {}, does(state, winner, "win"), " it.")];
}

function leaving(state, leaveUrl, onLeave) {
  const { status, can_start } = state;
  const alone = isAlone(state);
  let words = alone
    ? "This match can wait for you for a day, or you can end it now."
    : "The stand-in will play your cards, and you cannot come back.";
  if (status === "waiting") words = can_start ? "This closes the table for everyone." : "Your seat will be open again.";
  const later = alone && status === "playing" && linkButton("Finish it later", leaveUrl);
  return [html("p", {}, words), html("div", { class: "pl-buttons" }, later, button("Leave for good", onLeave))];
}

function menu(rules, wayOut, onChange) {
  const choice = (label, attributes, name, value) => {
    const change = (event) => {
      preferences.set(name, value ?? event.target.checked);
      onChange();
    };
    return html("label", {}, html("input", { ...attributes, name, change }), label);
  };
  const speed = (name) => choice(name, { type: "radio", checked: preferences.get("speed") === name }, "speed", name);
  return [
    html(
      "fieldset",
      {},
      html("legend", {}, "Pace. A tap on the table also hurries it."),
      Object.keys(SPEEDS).map(speed),
    ),
    html(
      "div",
      { class: "pl-buttons" },
      choice("Show tips", { type: "checkbox", checked: preferences.get("tips") }, "tips"),
      wayOut,
    ),
    rules && [html("h3", {}, "How to play"), howToPlay(rules)],
  ];
}
