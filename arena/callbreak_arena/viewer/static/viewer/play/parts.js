// Small pieces that the table's parts share.

import { button, html } from "../elements.js";
import { say } from "../say.js";
import { cardName, nameText, scoreText, turnText } from "../words.js";

export const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export const mainButton = (label, click) => button(label, click, { class: "pl-main" });
export const linkButton = (label, href) => href && html("a", { class: "pl-button", href }, label);
export const buttonRow = (...buttons) => html("div", { class: "pl-buttons" }, buttons);

export const isAlone = ({ seats }) => seats.filter(({ kind }) => kind === "person").length < 2;
export const isGuest = (state, seat) => seat !== state.seat && state.seats[seat].guest;
export const nameOf = (state, seat) => (seat === state.seat ? "You" : state.seats[seat].name);
export const tricksText = (won, call) => say("{won} of {call}", { won, call });
export const signed = (points, text = scoreText(points)) => (points > 0 ? "+" : "") + text.replace("-", "−");
export const scoreMark = ({ made, scores }, seat) =>
  html("b", { class: made[seat] ? "cb-good" : "cb-bad" }, signed(scores[seat]));

export function shownName(state, seat) {
  const guest = isGuest(state, seat) && [" ", html("span", { class: "cb-tag cb-guest" }, "guest")];
  return [nameText(nameOf(state, seat)), guest];
}

export function winnerWords(state, seat) {
  return seat === state.seat ? "You win the trick." : say("{name} wins the trick.", { name: shownName(state, seat) });
}

export function moveWords(state, move) {
  const { seat, call, card, stand_in } = move;
  const [own, name] = [seat === state.seat, shownName(state, seat)];
  const tell = (ofCard, ofCall) => say(card ? ofCard : ofCall, { name, call, card: card && cardName(card) });
  if (!stand_in) return own ? tell("You play {card}.", "You call {call}.") : turnText(move, name, cardName);
  if (own) return tell("The stand-in played the {card} for you.", "The stand-in called {call} for you.");
  return tell("The stand-in played the {card} for {name}.", "The stand-in called {call} for {name}.");
}

export function grid(headings, rows) {
  const cells = headings.map((text) => html("th", { scope: "col" }, text));
  return html("table", {}, html("thead", {}, html("tr", {}, cells)), html("tbody", {}, rows));
}
