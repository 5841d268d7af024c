// The score sheet and the chart of totals. With no spoilers, they fill in round by round.

import { html, panel, reveal, setAttribute, svg } from "./elements.js";
import { STOPS } from "./positions.js";
import { SEATS, placeText, scoreText, wrappingName } from "./words.js";

const CHART = { width: 320, height: 150, left: 34, right: 292, top: 12, bottom: 128 };
const LABEL_HEIGHT = 15;

export function seatHeadings(story, corner) {
  const names = SEATS.map((seat) => html("th", { scope: "col" }, wrappingName(story, seat)));
  const first = html("th", { scope: "col" }, html("span", { class: "cb-unseen" }, corner));
  return html("thead", {}, html("tr", {}, first, names));
}

/** A missed call's figures are a button, which opens the trick that broke the call. */
function scoreCell(player, number, seat, breaks) {
  const round = player.story.rounds[number - 1];
  const figures = [
    html("small", {}, `${round.calls[seat]}/${round.won[seat]}`),
    " ",
    html("b", {}, scoreText(round.scores[seat])),
  ];
  if (round.made[seat]) return html("td", {}, figures);
  const broke = breaks.find((one) => one.number === number && one.turn.broken.includes(seat));
  const click = (event) => {
    event.stopPropagation();
    player.goTo(broke.index);
  };
  const attributes = { type: "button", title: `Broken in trick ${broke.trick}`, click };
  return html("td", { class: "cb-missed" }, html("button", attributes, figures));
}

/** The sum of each column. After a fault the places follow the counted totals, in a second row. */
function totalRows({ rounds, counted, places, faulted }) {
  const row = (label, cell) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, label),
      SEATS.map((seat) => html("td", {}, cell(seat))),
    );
  const placed = (seat) => {
    const place = placeText(places[seat]) + (faulted.includes(seat) ? ", fault" : "");
    return [html("b", {}, scoreText(counted[seat])), " ", html("small", {}, place)];
  };
  if (!faulted.length) return row("Total", placed);
  return [row("Total", (seat) => scoreText(rounds.at(-1).totals[seat])), row("Counted", placed)];
}

/** Round numbers that cover `low` to `high` in a few steps. */
function ticks(low, high) {
  const rough = Math.max(high - low, 4) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max([1, 2, 5, 10].find((factor) => factor * power >= rough) * power, 1);
  const first = Math.floor(low / step);
  const count = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length: count }, (_, at) => (first + at) * step);
}

/** Heights for the four labels at the lines' ends, moved apart where totals are close. */
function spread(heights) {
  const order = [...SEATS].sort((one, other) => heights[one] - heights[other]);
  const moved = [];
  let free = 0;
  order.forEach((seat, at) => {
    const lowest = CHART.height - 10 - (3 - at) * LABEL_HEIGHT;
    moved[seat] = Math.min(Math.max(heights[seat], free), lowest);
    free = moved[seat] + LABEL_HEIGHT;
  });
  return moved;
}

/** Of the first `known` rounds, on an axis that has room for them all. */
function chart({ rounds }, known) {
  const { width, height, left, right, top, bottom } = CHART;
  const totals = [[0, 0, 0, 0], ...rounds.slice(0, known).map((round) => round.totals)];
  const levels = ticks(Math.min(...totals.flat()), Math.max(...totals.flat()));
  const x = (number) => left + ((right - left) * number) / rounds.length;
  const y = (total) => bottom - ((bottom - top) * (total - levels[0])) / (levels.at(-1) - levels[0]);
  const labels = spread(totals.at(-1).map(y));
  const band = svg("rect", { class: "cb-band", y: top, width: x(1) - left, height: bottom - top });
  const grid = levels.map((level) => [
    svg("path", { class: level ? "cb-level" : "cb-zero", d: `M${left} ${y(level)}H${right}` }),
    svg("text", { x: left - 6, y: y(level), "text-anchor": "end" }, String(level).replace("-", "−")),
  ]);
  const numbers = ticks(0, rounds.length)
    .filter((number) => number > 0 && number <= rounds.length)
    .map((number) => svg("text", { x: x(number), y: bottom + 13, "text-anchor": "middle" }, number));
  const lines = SEATS.map((seat) =>
    svg(
      "g",
      { class: `cb-seat-${seat}` },
      svg("polyline", { points: totals.map((row, at) => `${x(at)},${y(row[seat])}`).join(" ") }),
      svg("circle", { cx: right + 14, cy: labels[seat], r: 7 }),
      svg("text", { x: right + 14, y: labels[seat], "text-anchor": "middle" }, seat),
    ),
  );
  const label = "Chart of the totals after each round";
  const attributes = { class: "cb-chart", viewBox: `0 0 ${width} ${height}`, role: "img" };
  const element = svg("svg", { ...attributes, "aria-label": label }, band, grid, numbers, lines);
  return { element, mark: (number) => setAttribute(band, "x", x(number - 1)) };
}

export function scoreSheet(player) {
  const { story, positions } = player;
  const breaks = positions.filter(({ turn }) => turn?.broken);
  const rows = positions.filter(STOPS.round).map(({ number, index }) => {
    // The round keys do the same, so a long match need not be tabbed through.
    const button = html("button", { type: "button", tabindex: -1 }, number);
    const cells = SEATS.map((seat) => scoreCell(player, number, seat, breaks));
    return html("tr", { click: () => player.goTo(index) }, html("th", { scope: "row" }, button), cells);
  });
  const foot = html("tfoot", {}, totalRows(story));
  const box = html(
    "div",
    { class: "cb-scroll", tabindex: 0, role: "group", "aria-label": "Call/won, then score" },
    html("table", { class: "cb-sheet" }, seatHeadings(story, "Round"), html("tbody", {}, rows), foot),
  );
  let known = rows.length;
  let lines = chart(story, known);
  let current;
  const fillIn = (count) => {
    const old = lines.element;
    [known, lines] = [count, chart(story, count)];
    old.replaceWith(lines.element);
    lines.mark(player.position.number);
    rows.forEach((row, at) => setAttribute(row, "data-to-come", at >= known));
    setAttribute(foot, "data-to-come", known < rows.length);
  };
  const draw = () => {
    const { number, scored } = player.position;
    const count = player.suspense ? number - (scored ? 0 : 1) : rows.length;
    if (count !== known) fillIn(count);
    if (current === rows[number - 1]) return;
    current?.removeAttribute("aria-current");
    current = rows[number - 1];
    current.setAttribute("aria-current", "true");
    lines.mark(number);
    reveal(box, current);
  };
  return { element: panel("Score sheet", box, lines.element), draw };
}
