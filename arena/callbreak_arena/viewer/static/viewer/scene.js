// The viewer's position, as the table draws it.

import { noticeAt } from "./notices.js";
import { isFresh } from "./positions.js";
import { cardTable } from "./table.js";
import { SEATS } from "./words.js";

const MOVE_MS = 380;

function handAt({ deal, step, turn, next }, seat, viewer) {
  const gone = deal.turns.slice(0, step).map(({ card }) => card);
  const open = viewer === null || viewer === seat;
  // A finished trick is left to be looked at. Its winner may lead any card anyway.
  const choice = open && next?.seat === seat && turn?.winner === undefined ? next : null;
  // The choice that has just been made, or else the one to come.
  const weighed = open && turn?.seat === seat ? turn : choice;
  const cards = deal.hands[seat].filter((card) => !gone.includes(card));
  return { cards, open, legal: choice?.legal, verdict: weighed?.verdict };
}

export function replayTable(player) {
  const table = cardTable();
  let shown = { index: -2, viewer: null };
  const draw = () => {
    const { story, position, faults, index, seat: viewer, speed } = player;
    if (index === shown.index && viewer === shown.viewer) return;
    const { round, number, deal, step, next, scored } = position;
    const faultsOf = (seat) => faults.filter((fault) => fault.seat === seat && fault.index <= index);
    table.draw({
      names: story.names,
      direction: story.direction,
      nearest: viewer ?? 0,
      dealer: round.dealer,
      totals: (scored ? round : story.rounds[number - 2])?.totals ?? [0, 0, 0, 0],
      turns: deal.turns.slice(0, step),
      toMove: next?.seat,
      tags: SEATS.map((seat) => faultsOf(seat).map((fault) => (isFresh(fault, position) ? "fault" : "stand-in"))),
      hands: SEATS.map((seat) => handAt(position, seat, viewer)),
      notice: noticeAt(player),
      ms: Math.abs(index - shown.index) === 1 ? MOVE_MS / Math.max(speed / 1.5, 1) : 0,
    });
    shown = { index, viewer };
  };
  return { element: table.element, draw };
}
