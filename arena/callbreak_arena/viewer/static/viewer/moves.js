// The current deal's calls and cards, each with the time that it took.

import { fill, html, panel, setAttribute } from "./elements.js";
import { seatHeadings } from "./scores.js";
import { SEATS, cardText, timeText } from "./words.js";

function moveCell(turn, won, goTo) {
  const time = turn.ms === undefined ? "" : timeText(turn.ms);
  const note = turn.fault ? "fault" : turn.stand_in ? "stand-in" : time;
  const button = html(
    "button",
    { type: "button", tabindex: -1, click: goTo, "data-wins": won, "data-fault": Boolean(turn.fault) },
    turn.card ? cardText(turn.card) : html("b", {}, turn.call),
    won && html("span", { class: "cb-unseen" }, "wins"),
    html("small", {}, note),
  );
  return html("td", {}, button);
}

export function moveList(player) {
  const body = html("tbody");
  let shown;
  let cells = [];

  const build = ({ deal, dealtAt }) => {
    const { turns } = deal;
    cells = turns.map((turn, at) =>
      moveCell(turn, turns[at - (at % 4) + 3].winner === turn.seat, () => player.goTo(dealtAt + at + 1)),
    );
    const rows = Array.from({ length: turns.length / 4 }, (_, trick) => {
      const bySeat = SEATS.map((seat) => cells[4 * trick + ((seat - turns[4 * trick].seat + 4) % 4)]);
      return html("tr", {}, html("th", { scope: "row" }, trick || "Call"), bySeat);
    });
    const none = html("tr", {}, html("td", { colspan: 5 }, "Thrown in before anyone called."));
    fill(body, rows.length ? rows : none);
  };

  const table = html("table", { class: "cb-moves" }, seatHeadings(player.story, "Trick"), body);
  const draw = () => {
    const { position, seat } = player;
    if (shown !== position.deal) build(position);
    shown = position.deal;
    setAttribute(table, "data-hides-future", seat !== null || player.suspense);
    cells.forEach((cell, at) => {
      setAttribute(cell, "data-to-come", at >= position.step);
      setAttribute(cell, "aria-current", at === position.step - 1 && !position.scored);
    });
  };
  return { element: panel("Moves and times", table), draw };
}
