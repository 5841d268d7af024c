// The broken calls, faults and mistakes along the timeline, as buttons.

import { fill, html, setAttribute, svg } from "./elements.js";
import { positionText, scoreText } from "./words.js";

// More marks than this are drawn thinner, and are reached by their keys and not by Tab.
const MOST_UNCROWDED = 30;

/** One for each position at which something went wrong, in the order of the match. */
function listMarks({ positions, faults }) {
  return positions
    .map(({ index, turn }) => ({
      index,
      broken: turn?.broken ?? [],
      faults: faults.filter((fault) => fault.index === index),
      mistake: turn?.verdict?.mistake ? turn.verdict : null,
    }))
    .filter((mark) => mark.broken.length + mark.faults.length > 0 || mark.mistake);
}

/** The marks that may be shown: with no spoilers, only those that the match has reached. */
function knownMarks(player, marks) {
  return marks.filter(({ index }) => !player.suspense || index <= player.index);
}

function markPicture({ broken, faults, mistake }) {
  const crosses = broken.map((seat, at) =>
    svg("path", {
      class: `cb-broken-mark cb-seat-${seat}`,
      d: "m-4 15 8 8m0-8-8 8",
      transform: `translate(0 ${-7 * at})`,
    }),
  );
  const warning = svg(
    "g",
    { class: "cb-fault-mark" },
    svg("path", { d: "M0 9 8 24H-8Z" }),
    svg("path", { d: "M0 15v3.500m0 3v0" }),
  );
  // A bar, as tall as the loss is large.
  const height = mistake && Math.min(6 + 7 * mistake.loss, 24);
  const bar =
    mistake &&
    svg("rect", { class: `cb-mistake-mark cb-seat-${mistake.seat}`, x: -1.5, y: 26 - height, width: 3, height });
  const attributes = { viewBox: "-14 0 28 28", "aria-hidden": true };
  return svg("svg", attributes, bar, crosses, faults.length > 0 && warning);
}

function markLabel({ story, positions }, { index, broken, faults, mistake }) {
  const events = [
    ...faults.map(({ seat, title }) => `${story.names[seat]} ${title}`),
    ...broken.map((seat) => `the call of ${story.names[seat]} is broken`),
    ...(mistake ? [`a mistake of ${story.names[mistake.seat]} loses ${scoreText(mistake.loss)}`] : []),
  ];
  return `${positionText(positions[index])}: ${events.join(", and ")}`;
}

export function markButtons(player) {
  const marks = listMarks(player);
  const crowded = marks.length > MOST_UNCROWDED;
  const along = ({ index }) => index / (player.positions.length - 1);

  // Neighbours overlap, so a finger gets the mark that is nearest, and not the one on top.
  const nearest = (x) => {
    const { left, width } = element.getBoundingClientRect();
    const distance = (mark) => Math.abs(left + width * along(mark) - x);
    return knownMarks(player, marks).sort((one, other) => distance(one) - distance(other))[0];
  };
  const buttons = marks.map((mark) => {
    const label = markLabel(player, mark);
    const click = ({ detail, clientX }) => player.goTo((detail ? nearest(clientX) : mark).index);
    const attributes = { type: "button", title: label, tabindex: crowded && -1, click };
    const button = html("button", attributes, markPicture(mark));
    button.style.left = `${100 * along(mark)}%`;
    return button;
  });
  const element = html("div", { class: "cb-marks", "data-crowded": crowded }, buttons);
  const legend = html("span", { class: "cb-muted", "aria-hidden": true });
  const brokenKey = html("span", {}, "× broken call");
  const faultKey = html("span", { class: "cb-fault-key" }, "▲ fault");
  const mistakeKey = html("span", { class: "cb-mistake-key" }, "▮ mistake");

  let shown;
  const draw = () => {
    const known = knownMarks(player, marks);
    if (known.length === shown) return;
    shown = known.length;
    buttons.forEach((button, at) => setAttribute(button, "hidden", at >= shown));
    fill(
      legend,
      known.some((mark) => mark.broken.length) && brokenKey,
      known.some((mark) => mark.faults.length) && faultKey,
      known.some((mark) => mark.mistake) && mistakeKey,
    );
  };
  return { element, legend, draw };
}

/** Goes to the nearest known mark in a direction (1 or -1), if there is one. */
export function stepToMark(player, direction) {
  const ahead = knownMarks(player, listMarks(player)).filter(
    ({ index }) => Math.sign(index - player.index) === direction,
  );
  if (ahead.length) player.goTo(ahead.at(direction > 0 ? 0 : -1).index);
}
