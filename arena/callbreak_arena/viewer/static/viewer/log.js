// For a bot's own team: the request that it got last, and what it printed after it.

import { copyButton, fill, html, panel, reveal } from "./elements.js";
import { cardText, positionText, seatName } from "./words.js";

const EARLIER_PARTS = 14;

/** `parts` has one entry for each request, whose `turn` counts the match's turns before it. */
function seatLog(player, { seat, parts, ending }) {
  const afterTurn = player.positions.filter((position) => position.turn);
  const box = html("div", { class: "cb-scroll cb-log", tabindex: 0, role: "group" });
  box.ariaLabel = `Log of seat ${seat}`;
  const request = html("pre");
  let shown;

  const heading = ({ turn }) => {
    if (turn === null) return "Start";
    const position = afterTurn[turn];
    const { card, call, fault } = position.turn;
    const answer = fault ? "fault" : card ? cardText(card) : `called ${call}`;
    return [positionText(position), ": ", answer];
  };
  const entry = (title, text) =>
    html(
      "div",
      {},
      html("p", {}, title),
      text ? html("pre", {}, text) : html("p", { class: "cb-muted" }, "Nothing printed."),
    );

  const draw = () => {
    const { decided, next, turn } = player.position;
    // The log runs ahead to the turn whose legal cards are on show, since it explains that choice.
    const pending = next && turn?.winner === undefined && player.index > 0;
    const sent = pending ? decided + 1 : decided;
    const latest = parts.findLastIndex((part) => part.turn === null || part.turn < sent);
    const ended = player.atEnd && ending;
    if (shown === (shown = `${latest} ${Boolean(ended)}`)) return;
    const earlier = parts.slice(Math.max(latest - EARLIER_PARTS, 0), latest).filter((part) => part.log);
    const entries = [...earlier, parts[latest]].map((part) => entry(heading(part), part.log));
    entries.at(-1).ariaCurrent = "true";
    fill(box, entries, ended && entry("After the match", ending));
    reveal(box, box.lastChild);
    request.textContent = parts[latest].request;
  };

  const element = panel(
    `Log of seat ${seat}`,
    html("p", { class: "cb-owner" }, seatName(player.story, seat), copyButton("Copy request", () => request.textContent)),
    box,
    html("details", {}, html("summary", {}, "The exact request"), request),
  );
  return { element, draw };
}

export function seatLogs(player, privateStory) {
  return privateStory.seats.map((seat) => seatLog(player, seat));
}
