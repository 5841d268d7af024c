// The button that asks for a hint, and the hint that it gets.

import { html } from "../elements.js";
import { callValues, moveText } from "../verdicts.js";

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

export function hintWords(hint) {
  if (typeof hint.best === "number") return [`Hint: call ${hint.best}. `, callValues(hint)];
  return ["Hint: play ", moveText(hint.best), ". The numbers are the scores to expect."];
}
