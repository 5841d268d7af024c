// Asks the engine, which knows the rules. `engine/c/question.h` describes a question and its answer.

import { SEATS } from "./words.js";

const NO_MOVE = -1;
const LOOSE_STYLE = 2;

const cardNumber = ([rank, suit]) => 16 * "DCHS".indexOf(suit) + "23456789TJQKA".indexOf(rank);
const padded = (numbers, places) => [...numbers, ...Array(places - numbers.length).fill(NO_MOVE)];

/** `binary` is the content of engine.wasm. */
export async function startEngine(/** @type {BufferSource} */ binary) {
  const engine = /** @type {any} */ ((await WebAssembly.instantiate(binary)).instance.exports);
  return {
    /**
     * Plays a deal on from its `turns`, `count` times, and gives the four scores of each, in tenths.
     * `hands` are as they were dealt. An empty one is hidden, and is guessed.
     */
    playOut({ rules, dealer, hands, turns }, count) {
      const calls = turns.filter(({ card }) => !card).map(({ call }) => call);
      const played = turns.filter(({ card }) => card).map(({ card }) => card);
      const held = hands.map((hand) => hand.filter((card) => !played.includes(card)));
      const [seed, moves] = [0, []];
      const question = [
        ...rules,
        dealer,
        seed,
        ...SEATS.map(() => LOOSE_STYLE),
        ...padded(calls, 4),
        ...padded(played.map(cardNumber), 52),
        ...held.flatMap((hand) => padded(hand.map(cardNumber), 13)),
        ...padded(moves, 13),
      ];
      new Int32Array(engine.memory.buffer, engine.question_address()).set(question);
      if (engine.weigh(count) < 0) throw new Error("No deal fits this position.");
      const endings = new Int16Array(engine.memory.buffer, engine.answer_address());
      return Array.from({ length: count }, (_, at) => [...endings.subarray(8 * at, 8 * at + 4)]);
    },
  };
}
