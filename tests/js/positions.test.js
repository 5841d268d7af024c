import assert from "node:assert/strict";
import test from "node:test";
import { linkTo, readLink } from "../../arena/callbreak_arena/viewer/static/viewer/address.js";
import { Player } from "../../arena/callbreak_arena/viewer/static/viewer/player.js";
import { isFresh, listPositions, STOPS, tally } from "../../arena/callbreak_arena/viewer/static/viewer/positions.js";
import { playedTurns, story } from "./stories.js";

const positions = listPositions(story());
const indexOf = (link) => readLink(link, positions).index;
const nearest = (link) => linkTo(positions[indexOf(link)], null);

test("every position has a link that opens it", () => {
  assert.equal(positions.length, 5 + 2 * (1 + 56 + 1));
  for (const position of positions) {
    assert.deepEqual(readLink(linkTo(position, 2), positions), { index: position.index, seat: 2 });
  }
});

test("a link to a place that the match lacks opens the nearest one", () => {
  assert.equal(nearest("#round=99&trick=99"), "#round=2&trick=13");
  assert.equal(nearest("#ROUND=1&redeal=1&trick=5"), "#round=1&redeal=1&call=4");
  assert.equal(readLink("#log", positions), null);
});

test("steps stop at each trick and round, and at the ends of the match", () => {
  for (const [from, stop, direction, to] of [
    ["#round=2&trick=8&card=1", "trick", 1, "#round=2&trick=8"],
    ["#round=2&trick=8", "trick", -1, "#round=2&trick=7"],
    ["#round=1&redeal=1&call=1", "round", 1, "#round=2"],
    ["#round=2", "round", -1, "#round=1&redeal=1"],
    ["#round=2", "round", 1, "#round=2&scored=1"],
    ["#round=1&redeal=1", "card", -1, "#round=1&redeal=1"],
  ]) {
    const player = new Player(story());
    player.goTo(indexOf(from));
    player.step(STOPS[stop], direction);
    assert.equal(linkTo(player.position, null), to);
  }
});

test("a call is made or broken from the trick that says so", () => {
  const after = (tricks) => tally(playedTurns().slice(0, 4 + 4 * tricks));
  assert.deepEqual(after(1), { calls: [2, 3, 2, 1], won: [1, 0, 0, 0], outcomes: Array(4).fill(undefined) });
  assert.deepEqual(after(11).outcomes, ["made", "broken", undefined, undefined]);
});

test("a fault is in sight from its card to the end of its trick", () => {
  const fault = { index: indexOf("#round=2&trick=6&card=3") };
  const links = positions.filter((position) => isFresh(fault, position)).map((position) => linkTo(position, null));
  assert.deepEqual(links, ["#round=2&trick=6&card=3", "#round=2&trick=6"]);
});
