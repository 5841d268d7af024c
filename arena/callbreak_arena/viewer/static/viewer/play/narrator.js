// Says each move to a screen reader.

import { html } from "../elements.js";
import { cardName } from "../words.js";
import { does } from "./parts.js";

const KEPT_LINES = 12;

export class Narrator {
  #deal = null;
  #told = 0;
  #won = null;
  element = html("div", { class: "cb-unseen", role: "log", "aria-label": "Moves" });

  draw(state, { deal, moves }) {
    if (deal.first_turn !== this.#deal) {
      [this.#deal, this.#told, this.#won] = [deal.first_turn, 0, null];
      this.#say(`Round ${deal.round}. Your cards: ${deal.dealt.map(cardName).join(", ")}.`);
    }
    for (const { seat, call, card } of moves.slice(Math.max(this.#told, moves.length - 4))) {
      this.#say(does(state, seat, card ? "play" : "call"), ` ${card ? cardName(card) : call}.`);
    }
    this.#told = moves.length;
    const winner = moves.at(-1)?.winner;
    if (winner !== undefined && this.#won !== moves.length) {
      this.#won = moves.length;
      this.#say(does(state, winner, "win"), " the trick.");
    }
  }

  #say(...words) {
    this.element.append(html("p", {}, words));
    if (this.element.childElementCount > KEPT_LINES) this.element.firstChild.remove();
  }
}
