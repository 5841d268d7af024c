// Plays a frame's new calls and cards one by one, on the viewer's own table.

import { Table } from "../viewer/table.js";
import { SEATS } from "../viewer/words.js";

// A fifth seat sees no hand's faces, and has seat 0 at the bottom.
const ONLOOKER = 4;
// Which of a hand's 13 backs each play takes. The real order of a hand is never sent.
const SLOTS = [6, 2, 9, 4, 11, 0, 7, 3, 10, 5, 12, 1, 8];

export class Stage {
  #player = { seat: ONLOOKER, atEnd: false };
  #table = new Table(this.#player);
  #deal;
  #deals = 0;
  #step = -1;
  #timer;

  constructor(holder) {
    holder.prepend(this.#table.element);
  }

  show(frame) {
    clearTimeout(this.#timer);
    if (!frame.deal) return;
    const deal = [frame.round, frame.counted[0], frame.deal.number].join();
    const last = frame.deal.turns.length + (frame.scene === "scores" ? 1 : 0);
    if (deal !== this.#deal) {
      this.#deal = deal;
      this.#deals += 1;
      this.#step = -1;
    }
    // After a skip or a reload, it goes straight to where the show is.
    if (last - this.#step > 8 || last < this.#step) this.#step = last - 1;
    const pause = (frame.seconds * 1000) / (last - this.#step + 1.2);
    const next = () => {
      if (this.#step >= last) return;
      this.#draw(frame, ++this.#step);
      this.#timer = setTimeout(next, pause);
    };
    next();
  }

  #draw({ deal, seats, names, direction, speed }, at) {
    const { turns, number } = deal;
    const step = Math.min(at, turns.length);
    const rounds = [];
    rounds[number - 2] = { totals: deal.before };
    const hands = SEATS.map((seat) => {
      const played = turns.filter((turn) => turn.seat === seat && turn.card);
      return SLOTS.map((_, slot) => played[SLOTS.indexOf(slot)]?.card ?? `${seat}-${slot}`);
    });
    const index = this.#deals * 100 + at;
    const turn = at > step ? undefined : turns[step - 1];
    const stoodIn = turns.slice(0, step).filter((one) => one.stand_in);
    Object.assign(this.#player, {
      story: { names: seats.map((bot) => names[bot]), direction, rounds },
      position: {
        round: deal,
        number,
        deal: { hands, turns },
        step,
        index,
        turn,
        next: turns[step],
        scored: at > step,
      },
      faults: stoodIn.map(({ seat }) => ({ seat, index: -1 })),
      index,
      speed,
    });
    this.#table.draw();
  }
}
