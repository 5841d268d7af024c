// For a bot's own team: the request that it got last, and what it printed after it.

import { copyButton, fill, html, panel } from "./elements.js";
import { cardText, positionText, seatName } from "./words.js";

const EARLIER_PARTS = 14;

/** Gives each part of a log its heading, and the index of the position from which it shows. */
function placed(parts, positions) {
  const afterTurn = positions.filter((position) => position.turn);
  const places = {
    start: () => [0, () => "Start"],
    turn: (turn) => {
      const position = afterTurn[turn];
      const { card, call, fault } = position.turn;
      const answer = () => (fault ? "fault" : card ? cardText(card) : `called ${call}`);
      // It shows while the bot's legal cards do, since it explains the choice among them.
      const before = positions[position.index - 1];
      const early = before.index > 0 && before.turn?.winner === undefined;
      return [(early ? before : position).index, () => [positionText(position), ": ", answer()]];
    },
    round_end: (turn) => {
      const { index, number } = afterTurn[turn - 1];
      return [index + 1, () => `After round ${number}`];
    },
    end: () => [positions.length - 1, () => "After the match"],
    fault: () => [0, () => "The referee adds"],
  };
  let from = 0;
  return parts.map((part) => {
    const [index, heading] = places[part.kind](part.turn);
    from = Math.max(from, index);
    return { ...part, from, heading };
  });
}

function entry({ heading, log }) {
  const text = log ? html("pre", {}, log) : html("p", { class: "cb-muted" }, "Nothing printed.");
  return html("div", {}, html("p", {}, heading()), text);
}

export function seatLog(player, { seat, parts }) {
  const all = placed(parts, player.positions);
  const box = html("div", { class: "cb-scroll cb-log", tabindex: 0, role: "group" });
  box.ariaLabel = `What seat ${seat} printed`;
  const request = html("pre");
  let shown;

  const draw = () => {
    const soFar = all.filter((part) => part.from <= player.index);
    if (soFar.length === shown) return;
    shown = soFar.length;
    const asked = soFar.findLast((part) => part.request);
    const printed = soFar.filter((part) => part.log || part === asked);
    const listed = printed.slice(Math.max(printed.indexOf(asked) - EARLIER_PARTS, 0));
    fill(box, listed.map(entry));
    const current = box.children[listed.indexOf(asked)];
    current.ariaCurrent = "true";
    box.scrollTop = current.offsetTop;
    request.textContent = asked.request;
  };

  const copy = copyButton("Copy request", () => request.textContent);
  const element = panel(
    `Log of seat ${seat}`,
    html("p", { class: "cb-owner" }, seatName(player.story, seat), copy),
    box,
    html("details", {}, html("summary", {}, "The exact request"), request),
  );
  return { element, draw };
}
