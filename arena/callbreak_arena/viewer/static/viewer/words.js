// How cards, seats, scores and times are written.

import { html } from "./elements.js";

const SUIT_WORDS = { S: "spades", H: "hearts", C: "clubs", D: "diamonds" };
const SUIT_SIGNS = { S: "♠", H: "♥", C: "♣", D: "♦" };
const RANK_WORDS = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };

export const SEATS = [0, 1, 2, 3];

export function cardName([rank, suit]) {
  return `${RANK_WORDS[rank] ?? rank} of ${SUIT_WORDS[suit]}`;
}

export function cardText(card) {
  const [rank, suit] = card;
  const attributes = { class: `cb-suit-${suit}`, role: "img", "aria-label": cardName(card) };
  // U+FE0E asks for the plain sign, where a phone would draw an emoji.
  return html("b", attributes, rank === "T" ? "10" : rank, `${SUIT_SIGNS[suit]}\ufe0e`);
}

/** "must beat 9H", with the card written as players write it. */
export function withCards(text) {
  return text.split(/\b([2-9TJQKA][SHCD])\b/).map((part, at) => (at % 2 ? cardText(part) : part));
}

/** The number tells seats apart where their names or colours do not. */
function seatChip(seat) {
  return html("span", { class: `cb-chip cb-seat-${seat}` }, seat);
}

export function seatName(story, seat, text = story.names[seat]) {
  const attributes = { class: "cb-name", title: story.names[seat] };
  return html("span", attributes, seatChip(seat), html("bdi", {}, text));
}

/** For a narrow column, where "house:steady" should break after its colon. */
export function wrappingName(story, seat) {
  const pieces = story.names[seat].split(/(?<=[:_./])/);
  return seatName(
    story,
    seat,
    pieces.map((piece) => [piece, html("wbr")]),
  );
}

export function scoreText(points) {
  // An expected score of -0.04 is written as 0.0.
  return points
    .toFixed(1)
    .replace(/^-(?=0\.0$)/, "")
    .replace("-", "−");
}

export function timeText(ms) {
  if (ms >= 1000) return `${(ms / 1000).toFixed(2)} s`;
  return ms > 0 && ms < 0.1 ? "<0.1 ms" : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}

export function placeText(place) {
  return ["1st", "2nd", "3rd", "4th"][place - 1];
}

export function positionText({ number, deal, trick, step, scored }) {
  if (scored) return `Round ${number}, scored`;
  if (trick) return `Round ${number}, trick ${trick}`;
  if (step) return `Round ${number}, calls`;
  return `Round ${number}, ${deal.redeal ? "redeal" : "deal"}`;
}
