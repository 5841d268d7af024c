// A story of two rounds, as `viewer/public.py` tells it. Round 1 begins with a redeal after its calls.

const calls = (...numbers) => numbers.map((call, seat) => ({ seat, call }));

/** Seat 0 leads and wins every trick. It makes its call of 2 in trick 2, and the other calls break late. */
export function playedTurns() {
  const turns = calls(2, 3, 2, 1);
  for (const rank of "23456789TJQKA") {
    turns.push(...[..."SHCD"].map((suit, seat) => ({ seat, card: rank + suit })));
    turns.at(-1).winner = 0;
  }
  const settles = { 2: { made: [0] }, 11: { broken: [1] }, 12: { broken: [2] }, 13: { broken: [3] } };
  for (const [trick, outcome] of Object.entries(settles)) Object.assign(turns[4 * trick + 3], outcome);
  return turns;
}

export function story() {
  const thrownIn = { turns: calls(1, 1, 1, 1), redeal: { reason: "low_calls" } };
  const rounds = [{ deals: [thrownIn, { turns: playedTurns() }] }, { deals: [{ turns: playedTurns() }] }];
  return { rounds, start_faults: [] };
}
