// A run in the viewer. Its log stands under the code where there is room, and else under the table.

import { listenToKeys, menus, stepButtons } from "../viewer/controls.js";
import { fill, html } from "../viewer/elements.js";
import { logPanel } from "../viewer/log.js";
import { commentary, faultNotice } from "../viewer/notices.js";
import { Player } from "../viewer/player.js";
import { replayTable } from "../viewer/scene.js";
import { scoreSheet } from "../viewer/scores.js";
import { timeline } from "../viewer/timeline.js";
import { byId, wide } from "./page.js";

/** The position just after the decision that has `turn` others before it. */
export const indexAfter = ({ positions }, turn) => positions.filter((position) => position.turn)[turn].index;

export function markOnTimeline(player, index) {
  const mark = html("span", { class: "differs-mark", "aria-hidden": true });
  mark.style.left = `${(100 * index) / (player.positions.length - 1)}%`;
  byId("viewer").querySelector(".cb-marks").append(mark);
}

/** It stays until `signal` aborts. */
export function showMatch(story, { seats }, seat, signal) {
  const player = new Player(story);
  player.seat = seat;
  const [table, faults, scores] = [replayTable(player), faultNotice(player), scoreSheet(player)];
  const under = [stepButtons(player), timeline(player), commentary(player), menus(player)];
  const log = logPanel(player, seats);
  const scene = html("div", { class: "cb-scene" }, table.element, faults.element);
  const desk = html(
    "div",
    { class: "cb-desk" },
    under.map((part) => part.element),
  );
  fill(byId("viewer"), html("div", { class: "cb-stage" }, scene, desk, scores.element));
  const placeLog = () => (wide.matches ? fill(byId("log"), log.element) : under[1].element.before(log.element));
  placeLog();
  for (const part of [table, faults, scores, log, ...under]) {
    player.watch(part.draw);
    part.draw();
  }
  wide.addEventListener("change", placeLog, { signal });
  // Out of sight it would play on, and its author would lose the place.
  const pauseIfHidden = () => byId("match-pane").hidden && player.change({ playing: false });
  byId("write").addEventListener("pane-shown", pauseIfHidden, { signal });
  listenToKeys(player, byId("viewer"), signal);
  signal.addEventListener("abort", () => {
    player.change({ playing: false });
    for (const id of ["viewer", "log"]) fill(byId(id));
  });
  return player;
}
