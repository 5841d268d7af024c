// The button that asks for a hint, and the hint that it gets.

import { html } from "../elements.js";
import { moveText } from "../verdicts.js";

export class Hints {
  #hint = null;

  constructor(ask) {
    this.button = html("button", { type: "button", hidden: true, click: ask }, "Hint");
  }

  accept(hint) {
    this.#hint = hint;
  }

  /** The hint for this very turn, if it was asked for. */
  current(state, position) {
    return position.mine && this.#hint?.turn === state.turn ? this.#hint : null;
  }

  draw(state, position) {
    const hasChoice = state.hints && position.mine && state.view.legal.length > 1;
    this.button.hidden = !hasChoice || this.current(state, position) !== null;
  }
}

export function hintWords({ best }) {
  const verb = typeof best === "number" ? "call" : "play";
  return [`Hint: ${verb} `, moveText(best), ". The small numbers are the scores to expect."];
}
