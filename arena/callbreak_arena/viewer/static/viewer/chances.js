// Each seat's chance to win the match. The engine plays out the present deal, and fresh deals stand for
// the rounds to come. A chance follows only from what has happened by its position. Scores are in tenths.

import { SEATS } from "./words.js";

const FRESH_DEALS = 256;
const FUTURES = 1024;
// A deal decides more the later it comes, so the last is played out most often.
const MOST_PLAYOUTS = 256;
const FEWEST_PLAYOUTS = 32;
// Players differ in strength. A lead after this many rounds is taken to be half strength and half luck.
const ROUNDS_OF_DOUBT = 10;
// The sum of more rounds than this is that of so many, stretched.
const MOST_ROUNDS_DRAWN = 4;
// Real players stray from the playouts, so counts of wins are too sure. This power evens them a little.
const SURENESS = 0.76;
const TURNING_POINTS = 3;
const LEAST_SWING = 0.05;

const sumOf = (numbers) => numbers.reduce((sum, number) => sum + number, 0);
const inTenths = (round) => SEATS.map((seat) => Math.round(10 * (round?.totals[seat] ?? 0)));

/** Gives a function that draws the summed luck of so many rounds, by seat. Its dice are seeded. */
function luckOfRounds(fresh) {
  const usual = sumOf(fresh.flat()) / (4 * fresh.length);
  let dice = 1;
  const roll = (below) => {
    dice = (dice * 48271) % 2147483647;
    return dice % below;
  };
  return (rounds) => {
    const drawn = Math.min(Math.ceil(rounds), MOST_ROUNDS_DRAWN);
    const luck = [0, 0, 0, 0];
    for (let each = 0; each < drawn; each++) {
      const [scores, turned] = [fresh[roll(fresh.length)], roll(4)];
      for (const seat of SEATS) luck[seat] += (scores[(seat + turned) % 4] - usual) * Math.sqrt(rounds / drawn);
    }
    return luck;
  };
}

/** What the `left` last rounds may add for each seat, once `played` are over. `totals` are from before the present one. */
function futuresAfter(totals, played, left, drawLuck) {
  const evidence = played + ROUNDS_OF_DOUBT;
  return Array.from({ length: FUTURES }, () => {
    // The second term is the doubt about strength, which does not even out over the rounds.
    const luck = drawLuck(left + left ** 2 / evidence);
    return SEATS.map((seat) => luck[seat] + (left * totals[seat]) / evidence);
  });
}

/** A seat that has faulted cannot win, unless all have. Seats that tie share the win. */
function shareOfWins(totals, endings, futures, faulted) {
  const clean = SEATS.filter((seat) => !faulted.includes(seat));
  if (!clean.length) return SEATS.map(() => 1 / 4);
  const wins = [0, 0, 0, 0];
  futures.forEach((future, at) => {
    const ending = endings[at % endings.length];
    const finals = clean.map((seat) => totals[seat] + ending[seat] + future[seat]);
    const best = Math.max(...finals);
    const winners = clean.filter((_, place) => finals[place] === best);
    for (const seat of winners) wins[seat] += 1 / winners.length;
  });
  const odds = wins.map((count) => count ** SURENESS);
  return odds.map((each) => each / sumOf(odds));
}

/**
 * Yields `{ index, chances }` for the start, and for the end of the calls and of each trick of a deal that stands.
 * It knows only the hand of the seat `viewer`, or all four if that is null.
 */
export function* winChances(engine, { story, positions, faults }, viewer) {
  const rules = story.engine_rules;
  const faultedBy = (index) => faults.filter((fault) => fault.index <= index).map(({ seat }) => seat);
  const unseen = { rules, dealer: 0, hands: SEATS.map(() => []), turns: [] };
  const drawLuck = luckOfRounds(engine.playOut(unseen, FRESH_DEALS));
  const nothing = [0, 0, 0, 0];
  yield { index: 0, chances: shareOfWins(nothing, [nothing], [nothing], faultedBy(0)) };
  let futures;
  for (const { index, round, number, deal, step, scored } of positions) {
    if (deal.redeal || scored || !step || step % 4) continue;
    const [totals, left] = [inTenths(story.rounds[number - 2]), story.rounds.length - number];
    if (step === 4) futures = futuresAfter(totals, number, left, drawLuck);
    const hands = deal.hands.map((hand, seat) => (viewer === null || viewer === seat ? hand : []));
    const count = Math.max(Math.floor(MOST_PLAYOUTS / (left + 1)), FEWEST_PLAYOUTS);
    const endings = engine.playOut({ rules, dealer: round.dealer, hands, turns: deal.turns.slice(0, step) }, count);
    // The present deal is evidence of strength too.
    const weight = 1 + left / (number + ROUNDS_OF_DOUBT);
    const weighted = endings.map((scores) => scores.map((score) => score * weight));
    yield { index, chances: shareOfWins(totals, weighted, futures, faultedBy(index)) };
  }
}

/** The points at which the most chance changed hands, in the match's order, each with the seat that gained most. */
export function turningPoints(points) {
  const swings = points.slice(1).map(({ index, chances }, at) => {
    const gains = SEATS.map((seat) => chances[seat] - points[at].chances[seat]);
    const seat = gains.indexOf(Math.max(...gains));
    const swing = sumOf(gains.filter((gain) => gain > 0));
    return { index, seat, swing, from: points[at].chances[seat], to: chances[seat] };
  });
  const largest = swings.filter(({ swing }) => swing >= LEAST_SWING).sort((one, other) => other.swing - one.swing);
  return largest.slice(0, TURNING_POINTS).sort((one, other) => one.index - other.index);
}
