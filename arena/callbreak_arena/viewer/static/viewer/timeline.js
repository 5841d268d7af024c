// The whole match as one slider, with rounds, broken calls and faults marked along it.

import { html, setAttribute, svg } from "./elements.js";
import { STOPS } from "./positions.js";
import { positionText } from "./words.js";

export function timeline(player) {
  const { story, positions, faults } = player;
  const last = positions.length - 1;
  const along = (index) => `${(100 * index) / last}%`;
  const mark = (kind, index, label, shape) =>
    svg(
      "svg",
      { x: along(index), class: kind, "data-mark": index, click: () => player.goTo(index) },
      svg("title", {}, `${positionText(positions[index])}: ${label}`),
      shape,
    );

  const rounds = positions.filter(STOPS.round).slice(1);
  const broken = positions.flatMap(({ turn, index }) =>
    (turn?.broken ?? []).map((seat, at) =>
      mark(
        `cb-broken-mark cb-seat-${seat}`,
        index,
        `the call of ${story.names[seat]} is broken`,
        svg("path", { d: "m-3 11 6 6m0-6-6 6", transform: `translate(0 ${-7 * at})` }),
      ),
    ),
  );
  const faulted = faults.map(({ seat, title, index }) =>
    mark("cb-fault-mark", index, `${story.names[seat]} ${title}`, [
      svg("path", { d: "M0 3 8 18H-8Z" }),
      svg("path", { d: "M0 9v3.500m0 3v0" }),
    ]),
  );
  const marks = svg(
    "svg",
    { class: "cb-marks", "aria-hidden": true, "data-crowded": broken.length > 30 },
    svg("rect", { y: 27, width: "100%", height: 6, rx: 3 }),
    rounds.map(({ index }) => svg("line", { x1: along(index), x2: along(index), y1: 27, y2: 33 })),
    broken,
    faulted,
  );

  const done = html("div", { class: "cb-done" });
  const slider = html("input", {
    type: "range",
    max: last,
    "aria-label": "Timeline",
    input: () => player.goTo(slider.valueAsNumber),
  });
  const place = html("strong");
  const legend = html(
    "span",
    { class: "cb-muted", "aria-hidden": true },
    broken.length > 0 && "× broken call",
    faults.length > 0 && html("span", { class: "cb-fault-key" }, "▲ fault"),
  );
  let markedUpTo = last;
  const draw = () => {
    const upTo = player.suspense ? player.index : last;
    if (upTo !== markedUpTo) {
      for (const one of [...broken, ...faulted]) {
        setAttribute(one, "display", Number(one.dataset.mark) > upTo && "none");
      }
      markedUpTo = upTo;
    }
    const text = positionText(player.position);
    slider.value = player.index;
    setAttribute(slider, "aria-valuetext", text);
    place.textContent = text;
    done.style.scale = `${player.index / last} 1`;
  };
  const track = html("div", { class: "cb-track" }, marks, done, slider);
  const element = html("div", { class: "cb-timeline" }, html("p", {}, place, legend), track);
  return { element, draw };
}
