// Small pieces that the table's parts share.

import { fill, html } from "../elements.js";
import { scoreText } from "../words.js";

export function button(label, click, attributes = {}) {
  return html("button", { type: "button", click, ...attributes }, label);
}

export function mainButton(label, click) {
  return button(label, click, { class: "pl-main" });
}

export function linkButton(label, href) {
  return href && html("a", { class: "pl-button", href }, label);
}

export function isAlone({ seats }) {
  return seats.filter(({ kind }) => kind === "person").length < 2;
}

export function nameOf(state, seat) {
  return seat === state.seat ? "You" : state.seats[seat].name;
}

/** A name in a script that runs from right to left must not turn its sentence round. */
export function shownName(state, seat) {
  // In a narrow column, "house:steady" breaks after its colon.
  const pieces = nameOf(state, seat).split(/(?<=[:_./])/);
  return html(
    "bdi",
    {},
    pieces.map((piece) => [piece, html("wbr")]),
  );
}

/** "You win", "Asha wins". */
export function does(state, seat, verb) {
  return [shownName(state, seat), ` ${verb}${seat === state.seat ? "" : "s"}`];
}

export function signed(points, text = scoreText(points)) {
  return (points > 0 ? "+" : "") + text.replace("-", "−");
}

export function grid(headings, rows) {
  const heading = (text) => html("th", { scope: "col" }, text);
  return html("table", {}, html("thead", {}, html("tr", {}, headings.map(heading))), html("tbody", {}, rows));
}

export function gridRow([first, ...others], attributes = {}) {
  const cells = others.map((cell) => html("td", {}, cell));
  return html("tr", attributes, html("th", { scope: "row" }, first), cells);
}

const drawn = new WeakMap();

/** Fills an element only if `key` has changed, so that news never moves the focus or a finger's target. */
export function redraw(element, key, children) {
  const text = JSON.stringify(key);
  if (drawn.get(element) === text) return false;
  drawn.set(element, text);
  fill(element, children());
  return true;
}
