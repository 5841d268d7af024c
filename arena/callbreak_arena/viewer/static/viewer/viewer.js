// Turns each <div data-viewer> into a replay viewer.

import { followAddress } from "./address.js";
import { reducedMotion } from "./cards.js";
import { listenToKeys, menus, playButton, sharing, stepButtons } from "./controls.js";
import { fill, html, panel } from "./elements.js";
import { seatLog } from "./log.js";
import { moveList } from "./moves.js";
import { commentary, faultNotice } from "./notices.js";
import { Player } from "./player.js";
import { scoreSheet } from "./scores.js";
import { Table } from "./table.js";
import { timeline } from "./timeline.js";
import { positionText } from "./words.js";

const REST_MS = 150;

class LoadError extends Error {}

async function load(url) {
  const response = await fetch(url).catch(() => {
    throw new LoadError("The site could not be reached. Reload the page to try again.");
  });
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => null);
  throw new LoadError(refusal?.detail ?? `The site answered with status ${response.status}.`);
}

function problem(what, error) {
  const cause = error instanceof LoadError ? error.message : "Its data is damaged.";
  return html("p", { class: "cb-problem", role: "alert" }, html("strong", {}, what), ` ${cause}`);
}

/** A part has an `element`, and a `draw` that brings it up to the player's position. */
function keepDrawn(player, parts) {
  const draw = () => parts.forEach((part) => part.draw());
  player.watch(draw);
  draw();
}

/** For a part that nobody reads during a drag: it follows steps at once, and jumps after a rest. */
function unhurried(player, part) {
  let timer;
  let index = player.index;
  const draw = () => {
    clearTimeout(timer);
    if (Math.abs(player.index - index) <= 1) part.draw();
    else timer = setTimeout(part.draw, REST_MS);
    index = player.index;
  };
  return { element: part.element, draw };
}

function mountShowcase(root, player) {
  const [table, play] = [new Table(player), playButton(player)];
  const place = html("span");
  fill(root, table.element, html("p", { class: "cb-showcase-bar" }, play.element, place));
  keepDrawn(player, [table, play, { draw: () => fill(place, positionText(player.position)) }]);
  player.loops = true;
  // A still picture says more with a trick on the table.
  if (reducedMotion.matches) player.goTo(player.positions.findIndex(({ card }) => card === 4));
  else player.toggle();
}

function mountViewer(root, player) {
  player.suspense = "suspense" in root.dataset;
  followAddress(player);
  const under = [commentary(player), timeline(player)];
  const buttons = [stepButtons(player), menus(player)];
  const [table, faults] = [new Table(player), faultNotice(player)];
  const panels = [scoreSheet(player), moveList(player)].map((part) => unhurried(player, part));
  const elements = (parts) => parts.map((part) => part.element);
  const controls = html("div", { class: "cb-controls" }, elements(buttons));
  const desk = html("div", { class: "cb-desk" }, elements(under), controls);
  const share = sharing(player, root.dataset.downloadUrl);
  const stage = html("div", { class: "cb-stage" }, table.element, desk, faults.element, share);
  const side = html("div", { class: "cb-side" }, elements(panels));
  fill(root, html("div", { class: "cb-layout" }, stage, side));
  keepDrawn(player, [table, faults, ...under, ...buttons, ...panels]);
  listenToKeys(player, root);
  return side;
}

async function mountLogs(side, player, url) {
  try {
    const logs = (await load(url)).seats.map((seat) => seatLog(player, seat));
    // Staff get all four, which would push the score sheet out of sight.
    side[logs.length < 4 ? "prepend" : "append"](...logs.map((log) => log.element));
    keepDrawn(player, logs);
  } catch (error) {
    side.prepend(panel("Log", problem("The log cannot be shown.", error)));
  }
}

async function mount(root) {
  const { storyUrl, privateUrl } = root.dataset;
  try {
    const story = storyUrl ? await load(storyUrl) : JSON.parse(root.querySelector("script").text);
    const player = new Player(story);
    if ("showcase" in root.dataset) {
      mountShowcase(root, player);
    } else {
      const side = mountViewer(root, player);
      if (privateUrl) await mountLogs(side, player, privateUrl);
    }
    root.dataset.state = "ready";
  } catch (error) {
    fill(root, problem("This replay cannot be shown.", error));
    root.dataset.state = "broken";
  }
}

const mounted = new WeakSet();

function mountNew() {
  for (const root of document.querySelectorAll("[data-viewer]")) {
    if (!mounted.has(root)) mount(root);
    mounted.add(root);
  }
}

mountNew();
document.addEventListener("mount-viewers", mountNew);
