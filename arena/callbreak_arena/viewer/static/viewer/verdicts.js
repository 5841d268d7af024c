// What a review says of each turn. `review/report.py` has the format.

import { html } from "./elements.js";
import { cardText, scoreText } from "./words.js";

/** Gives each reviewed turn its `verdict`, and the story its `reviews`, one for each seat. */
export function addReview(story, { seats }) {
  story.reviews = seats.filter(({ decisions }) => decisions);
  for (const verdict of story.reviews.flatMap(({ decisions }) => decisions)) {
    const { round, redeal, trick, place } = verdict;
    const deal = story.rounds[round - 1].deals.at(redeal ? redeal - 1 : -1);
    deal.turns[4 * (trick ?? 0) + place - 1].verdict = verdict;
  }
}

export function moveText(move) {
  return typeof move === "number" ? html("b", {}, move) : cardText(move);
}

/** Writes a card's or a call's expected margin on it, or with no verdict rubs them out. */
export function showValue(element, move, verdict) {
  element.querySelector(".cb-value")?.remove();
  const value = verdict?.margins[move];
  if (value === undefined) return;
  const best = verdict.margins[verdict.best] === value;
  element.append(html("span", { class: "cb-value", "data-best": best }, scoreText(value)));
}

/** Each call with its expected margin, as far as two from the best and the chosen one. */
export function callValues({ margins, best, chose = best }) {
  const near = (call) => Math.min(Math.abs(call - best), Math.abs(call - chose)) <= 2;
  const item = ([call, value]) => [
    html("span", { "data-best": Number(call) === best }, html("b", {}, call), ` → ${scoreText(value)}`),
    " ",
  ];
  const shown = Object.entries(margins).filter(([call]) => near(call));
  return html("span", { class: "cb-call-values" }, shown.map(item));
}
