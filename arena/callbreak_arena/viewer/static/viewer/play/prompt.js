// The line between the cloth and the hand: what is happening, and the one button that matters now.

import { html, setAttribute } from "../elements.js";
import { cardText } from "../words.js";
import { does, mainButton, redraw, shownName } from "./parts.js";

export class Prompt {
  #words = html("p", { role: "status" });
  #act = null;
  #button = mainButton("", () => this.#act());
  /** Room for further buttons, such as one that gives a hint. */
  extras = html("div", { class: "pl-extras" });
  element = html("div", { class: "pl-prompt" }, this.#words, this.extras, this.#button);

  draw({ words = "", label, act, tone }) {
    const line = html("span", {}, words);
    redraw(this.#words, line.textContent, () => line);
    const text = html("span", {}, label);
    redraw(this.#button, text.textContent, () => text);
    this.#button.hidden = !label;
    this.#act = act;
    setAttribute(this.element, "data-tone", tone);
  }

  focus() {
    this.#button.focus({ preventScroll: true });
  }
}

/** What to say and offer. `actions` has `play(move)`, `next()` and `back()`. */
export function promptFor(state, position, chooser, actions) {
  const { view, seats, seat } = state;
  if (state.status === "playing" && seats[seat].away) {
    return { words: "The stand-in is playing for you.", label: "I am back", act: actions.back, tone: "alert" };
  }
  if (position.ends) {
    const scored = position.ends === "scored";
    const words = scored ? `Round ${position.deal.round} is over.` : "Nobody scores for this deal.";
    return { words, label: scored ? "Next round" : "Deal again", act: actions.next };
  }
  if (position.mine) return ownTurn(view, position, chooser, actions);
  const winner = position.trick.at(-1)?.winner;
  if (winner !== undefined) return { words: quiet(does(state, winner, "win"), " the trick.") };
  if (position.toMove === null || position.toMove === seat) return {};
  const redeal = position.calling && redealWords(position.deal);
  const verb = position.calling ? "calling" : "playing";
  return { words: state.notice || redeal || quiet(shownName(state, position.toMove), ` is ${verb}…`) };
}

function ownTurn({ legal, forbidden }, { calling, trick, deal }, { chosen, refused }, { play }) {
  const move = chosen ?? (legal.length === 1 ? legal[0] : null);
  const offer = move && { label: calling ? `Call ${move}` : ["Play ", cardText(move)], act: () => play(move) };
  if (refused) return { ...offer, words: forbidden[refused], tone: "alert" };
  let words = trick.length ? "Your turn. Choose a card." : "You lead. Choose any card.";
  if (legal.length === 1) words = "Your turn. Only one card can be played.";
  if (calling) words = `${redealWords(deal) || "Your turn."} Choose your call.`;
  if (chosen) words = calling ? "Press it again to call." : "Press it again to play it.";
  return { ...offer, words, tone: "turn" };
}

function redealWords({ redeals }) {
  return redeals.length > 0 && `Dealt again. ${redeals.at(-1)}`;
}

/** For the eye only: the narrator has told a screen reader already. */
function quiet(...words) {
  return html("span", { "aria-hidden": "true" }, words);
}
