// The person's cards. On a narrow screen they lie in two rows, so that each is wide enough to hit.

import { cardFace, reducedMotion } from "../cards.js";
import { button, html, setAttribute, setData } from "../elements.js";
import { say } from "../say.js";
import { showValue } from "../verdicts.js";
import { cardName } from "../words.js";
import { paced } from "./pacing.js";
import { ARROWS } from "./parts.js";

const ROW = 7;

/** The upper row has 6 or 7 cards: 7 if that keeps a suit together. */
const upperRow = (dealt) => dealt.slice(0, dealt[ROW - 1][1] !== dealt[ROW][1] ? ROW : ROW - 1);

export function ownHand(onPress, onChoose) {
  const element = html("div", { class: "pl-hand", role: "group", "aria-label": "Your cards", keydown });
  let buttons = new Map();
  let [held, legal] = [[], []];

  /** `view.forbidden` has the rule for each card that is not legal. */
  function draw(view, { deal, hand, moves, mine, calling }, chosen, hint) {
    [held, legal] = [hand, mine && !calling ? view.legal : []];
    if ([...buttons.keys()].join() !== deal.dealt.join()) takeUp(deal.dealt, !moves.length);
    // A card stays in its row until all fit in one, so the eye and the thumb find it again.
    const upper = hand.length > ROW ? upperRow(deal.dealt) : [];
    const rows = [true, false].map((top) => hand.filter((card) => upper.includes(card) === top));
    const focused = hand.find((card) => buttons.get(card) === document.activeElement);
    const tabStop = hand.includes(chosen) ? chosen : (focused ?? legal[0] ?? hand[0]);
    setData(element, { "one-row": !rows[0].length });
    for (const [card, each] of buttons) {
      each.hidden = !hand.includes(card);
      if (each.hidden) continue;
      const row = rows[0].includes(card) ? 0 : 1;
      const [name, rule] = [cardName(card), legal.length > 0 && view.forbidden[card]];
      each.style.setProperty("--row", row);
      each.style.setProperty("--in-row", rows[row].indexOf(card) - (rows[row].length - 1) / 2);
      each.style.setProperty("--in-hand", hand.indexOf(card) - (hand.length - 1) / 2);
      setAttribute(each, "tabindex", card === tabStop ? 0 : -1);
      setAttribute(each, "aria-pressed", String(card === chosen));
      setAttribute(each, "aria-label", rule ? say("{name}. {rule}", { name, rule }) : name);
      setData(each.firstChild, { legal: legal.length > 0 && String(legal.includes(card)) });
      showValue(each.firstChild, card, hint);
    }
  }

  function takeUp(cards, fresh) {
    const face = (card) => cardFace(card, { "aria-hidden": "true" });
    const one = (card) => button(face(card), (event) => onPress(card, event), { class: "pl-card", "data-move": card });
    buttons = new Map(cards.map((card) => [card, one(card)]));
    element.replaceChildren(...buttons.values());
    if (!fresh || reducedMotion.matches) return;
    [...buttons.values()].forEach((each, at) => {
      const timing = { duration: paced(250), delay: paced(30 * at), easing: "ease-out", fill: "backwards" };
      each.firstChild.animate({ translate: ["0 -60%", "0 0"], opacity: [0, 1] }, timing);
    });
  }

  /** The arrows go through the legal cards. With Shift, or when no card is due, through all. */
  function keydown(event) {
    const cards = legal.length && !event.shiftKey ? legal : held;
    const at = cards.indexOf(event.target.dataset.move);
    const to = { Home: 0, End: -1 }[event.key] ?? (at + ARROWS[event.key]) % cards.length;
    if (Number.isNaN(to) || event.altKey || event.metaKey) return;
    event.preventDefault();
    buttons.get(cards.at(to)).focus();
    onChoose(cards.at(to));
  }

  function shake(card) {
    if (!reducedMotion.matches)
      buttons.get(card).firstChild.animate({ rotate: ["0deg", "-4deg", "4deg", "0deg"] }, 220);
  }

  const boxOf = (card) => (held.includes(card) ? buttons.get(card).getBoundingClientRect() : null);
  return { element, draw, shake, boxOf, focus: () => buttons.get(legal[0])?.focus({ preventScroll: true }) };
}
