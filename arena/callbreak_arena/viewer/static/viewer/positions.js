// Lays a story out as one line of positions: each deal, each turn, and each round's scores.
// Nothing here knows a rule. It only adds up what the story says.

import { SEATS } from "./words.js";

/**
 * @typedef {object} Turn A call or a card. A trick's last card has its winner, and the calls that it settled.
 * @property {number} seat
 * @property {number} [call]
 * @property {string} [card]
 * @property {boolean} [stand_in]
 * @property {number} [winner]
 * @property {number[]} [made]
 * @property {number[]} [broken]
 */

/**
 * A position is the table after `step` turns of a deal. `turn` is the last of them and `next` the
 * one to come. `card` counts the cards of the trick.
 */
export function listPositions(story) {
  const positions = [];
  const add = (position) => positions.push({ ...position, index: positions.length });
  story.rounds.forEach((round, roundIndex) => {
    round.deals.forEach((deal, attempt) => {
      const shared = { round, number: roundIndex + 1, deal, attempt, dealtAt: positions.length };
      add({ ...shared, step: 0, next: deal.turns[0] });
      deal.turns.forEach((turn, at) => {
        const played = turn.card ? { trick: Math.floor(at / 4), card: (at % 4) + 1 } : {};
        add({ ...shared, ...played, step: at + 1, turn, next: deal.turns[at + 1] });
      });
      if (!deal.redeal) add({ ...shared, step: deal.turns.length, scored: true });
    });
  });
  return positions;
}

/** By seat: its call, the tricks that it has won, and whether its call is made or broken yet. */
export function tally(/** @type {Turn[]} */ turns) {
  const outcome = (seat) => ["made", "broken"].find((key) => turns.some((turn) => turn[key]?.includes(seat)));
  return {
    calls: SEATS.map((seat) => turns.find((turn) => turn.seat === seat)?.call),
    won: SEATS.map((seat) => turns.filter((turn) => turn.winner === seat).length),
    outcomes: SEATS.map(outcome),
  };
}

/** Each fault, with the index of the position at which it happened. */
export function listFaults(story, positions) {
  const later = positions.filter(({ turn }) => turn?.fault);
  return [
    ...story.start_faults.map((fault) => ({ ...fault, index: 0 })),
    ...later.map(({ turn, index }) => ({ ...turn.fault, index })),
  ];
}

/** A fault stays in sight until its trick, or the calling, is over. */
export function isFresh(fault, { index, turn, step }) {
  const first = turn ? index - ((step - 1) % 4) : index;
  return first <= fault.index && fault.index <= index;
}

export const STOPS = {
  card: () => true,
  trick: ({ step }) => step % 4 === 0,
  round: ({ step, attempt }) => step === 0 && attempt === 0,
};

/** The nearest stop in a direction (1 or -1), or that end of the match. */
export function stepFrom(positions, index, stop, direction) {
  let at = index + direction;
  while (positions[at] && !stop(positions[at])) at += direction;
  return Math.min(Math.max(at, 0), positions.length - 1);
}
