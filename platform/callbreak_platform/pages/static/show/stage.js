// Plays a frame's new calls and cards one by one.

import { roundScores } from "../viewer/notices.js";
import { cardTable } from "../viewer/table.js";
import { SEATS } from "../viewer/words.js";

const MOVE_MS = 380;
// Further behind than this, as after a skip or a reload, the table goes straight to where the show is.
const MOST_BEHIND = 8;

export const table = cardTable();
let dealt, step, timer;

export function playOn(frame) {
  clearTimeout(timer);
  if (!frame.deal) return;
  const deal = [frame.round, frame.counted[0], frame.deal.number].join();
  const last = frame.deal.turns.length + (frame.scene === "scores" ? 1 : 0);
  if (deal !== dealt) [dealt, step] = [deal, -1];
  const jumps = last - step > MOST_BEHIND || last < step;
  if (jumps) step = last - 1;
  const pause = (frame.seconds * 1000) / (last - step + 1.2);
  const next = () => {
    if (step >= last) return;
    step += 1;
    drawStep(frame, jumps ? 0 : MOVE_MS / Math.max(frame.speed / 1.5, 1));
    timer = setTimeout(next, pause);
  };
  next();
}

function drawStep({ deal, seats, names: botNames, direction }, ms) {
  const [turns, scored] = [deal.turns.slice(0, step), step > deal.turns.length];
  const names = seats.map((bot) => botNames[bot]);
  const bySeat = SEATS.map((seat) => turns.filter((turn) => turn.seat === seat));
  // A frame has no card that is still in a hand, so each back gets a made-up name.
  const backs = (own, seat) => Array.from({ length: 14 - Math.max(own.length, 1) }, (_, at) => `${seat}-${at}`);
  table.draw({
    names,
    direction,
    nearest: 0,
    dealer: deal.dealer,
    totals: scored ? deal.totals : deal.before,
    turns,
    toMove: deal.turns[step]?.seat,
    tags: bySeat.map((own) => [own.at(-1)?.stand_in && "stand-in"]),
    hands: bySeat.map((own, seat) => ({ cards: backs(own, seat) })),
    notice: scored && roundScores({ names }, deal),
    ms,
  });
}
