// The person's cards. On a narrow screen they lie in two rows, so that each is wide enough to hit.

import { cardElement, reducedMotion, showFace } from "../cards.js";
import { html, setAttribute } from "../elements.js";
import { showValue } from "../verdicts.js";
import { cardName } from "../words.js";
import { paced } from "./pacing.js";

const ROW = 7;
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export class Hand {
  #buttons = new Map();
  #dealt = "";
  #legal = [];
  #onPress;
  #onChoose;
  element = html("div", {
    class: "pl-hand",
    role: "group",
    "aria-label": "Your cards",
    keydown: (event) => this.#onKey(event),
  });

  constructor(onPress, onChoose) {
    this.#onPress = onPress;
    this.#onChoose = onChoose;
  }

  /** `legal` is empty unless a card is due. `forbidden` has the rule for each of the others. */
  draw({ deal, hand, moves }, legal, forbidden, chosen, hint) {
    this.#legal = legal;
    if (this.#dealt !== deal.dealt.join()) this.#deal(deal.dealt, !moves.length);
    // A card stays in its row until all fit in one, so the eye and the thumb find it again.
    const upper = hand.length > ROW ? deal.dealt.slice(0, splitOf(deal.dealt)) : [];
    const rows = [true, false].map((top) => hand.filter((card) => upper.includes(card) === top));
    const focused = hand.find((card) => this.#buttons.get(card) === document.activeElement);
    const tabStop = chosen ?? focused ?? legal[0] ?? hand[0];
    this.element.style.setProperty("--count", hand.length);
    setAttribute(this.element, "data-one-row", !rows[0].length);
    for (const [card, button] of this.#buttons) {
      button.hidden = !hand.includes(card);
      if (button.hidden) continue;
      const row = rows[0].includes(card) ? 0 : 1;
      const allowed = legal.length ? legal.includes(card) : null;
      button.style.setProperty("--row", row);
      button.style.setProperty("--in-row", rows[row].indexOf(card) - (rows[row].length - 1) / 2);
      button.style.setProperty("--in-hand", hand.indexOf(card) - (hand.length - 1) / 2);
      setAttribute(button, "tabindex", card === tabStop ? 0 : -1);
      setAttribute(button, "aria-pressed", String(card === chosen));
      setAttribute(button, "aria-label", cardName(card) + (allowed === false ? `. ${forbidden[card]}` : ""));
      setAttribute(button.firstChild, "data-legal", allowed === null ? null : String(allowed));
      showValue(button.firstChild, card, hint);
    }
  }

  boxOf(card) {
    const button = this.#buttons.get(card);
    return button && !button.hidden ? button.getBoundingClientRect() : null;
  }

  focus() {
    this.#buttons.get(this.#legal[0])?.focus({ preventScroll: true });
  }

  shake(card) {
    if (reducedMotion.matches) return;
    this.#buttons.get(card).firstChild.animate({ rotate: ["0deg", "-4deg", "4deg", "0deg"] }, 220);
  }

  #deal(cards, fresh) {
    this.#dealt = cards.join();
    this.#buttons = new Map(cards.map((card) => [card, this.#button(card)]));
    this.element.replaceChildren(...this.#buttons.values());
    if (!fresh || reducedMotion.matches) return;
    [...this.#buttons.values()].forEach((button, at) => {
      const timing = { duration: paced(250), delay: paced(30 * at), easing: "ease-out", fill: "backwards" };
      button.firstChild.animate({ translate: ["0 -60%", "0 0"], opacity: [0, 1] }, timing);
    });
  }

  #button(card) {
    const face = cardElement();
    showFace(face, card);
    setAttribute(face, "aria-hidden", "true");
    const click = (event) => this.#onPress(card, event);
    return html("button", { type: "button", class: "pl-card", "data-move": card, click }, face);
  }

  /** The arrows go through the legal cards. With Shift, or when no card is due, through all. */
  #onKey(event) {
    const held = [...this.#buttons.keys()].filter((card) => !this.#buttons.get(card).hidden);
    const cards = this.#legal.length && !event.shiftKey ? this.#legal : held;
    const at = cards.indexOf(event.target.dataset.move);
    const to = { Home: 0, End: -1 }[event.key] ?? (at + STEPS[event.key]) % cards.length;
    if (Number.isNaN(to) || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.#buttons.get(cards.at(to)).focus();
    this.#onChoose(cards.at(to));
  }
}

/** The upper row has 6 or 7 cards: 7 if that keeps a suit together. */
function splitOf(dealt) {
  return dealt[ROW - 1][1] !== dealt[ROW][1] ? ROW : ROW - 1;
}
