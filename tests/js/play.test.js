import assert from "node:assert/strict";
import test from "node:test";
import { Chooser } from "../../arena/callbreak_arena/viewer/static/viewer/play/choosing.js";
import { Pacer } from "../../arena/callbreak_arena/viewer/static/viewer/play/pacing.js";
import { stopTime } from "./clock.js";
import { playedTurns } from "./stories.js";

const touch = (timeStamp) => ({ pointerType: "touch", timeStamp });

function stateAfter(count, turns = playedTurns()) {
  const deal = { first_turn: 0, round: 1, dealer: 3, dealt: [], moves: turns.slice(0, count) };
  return { seat: 0, turn: count, request: {}, seats: [], view: { recent: [deal], sheet: [] } };
}

test("a card takes two presses, and a finger that bounces is one", () => {
  const chooser = new Chooser();
  chooser.offer(5, ["AS", "KS"]);
  const plays = [1000, 1050, 1300].map((time) => chooser.press("AS", touch(time)));
  assert.deepEqual(plays, [false, false, true]);
});

test("a forbidden card is never played, and a choice ends with its turn", () => {
  const chooser = new Chooser();
  chooser.offer(5, ["AS"]);
  assert.deepEqual(
    [chooser.press("2H", touch(0)), chooser.press("2H", touch(900)), chooser.refused],
    [false, false, "2H"],
  );
  chooser.choose("AS");
  chooser.offer(9, ["AS"]);
  assert.equal(chooser.chosen, null);
});

test("cards come one by one, and the person's turn only after the trick has gone", async (context) => {
  const [pass, pacer] = [stopTime(context), new Pacer(() => {})];
  pacer.follow(stateAfter(5));
  pacer.follow(stateAfter(8));
  const seen = [];
  for (const ms of [599, 1, 600, 600, 1100]) {
    await pass(ms);
    seen.push(pacer.position().mine || pacer.position().trick.length);
  }
  assert.deepEqual(seen, [1, 2, 3, 4, true]);
});

test("a table that is far behind jumps to the present", (context) => {
  stopTime(context);
  const pacer = new Pacer(() => {});
  pacer.follow(stateAfter(4));
  pacer.follow(stateAfter(20));
  assert.deepEqual(pacer.position().won, [4, 0, 0, 0]);
});

test("the stand-in's move is told until that seat moves again, and the person's own first", () => {
  const turns = playedTurns();
  turns[4].stand_in = turns[6].stand_in = true;
  const told = [4, 5, 8, 9, 11].map((count) => {
    const pacer = new Pacer(() => {});
    pacer.follow(stateAfter(count, turns));
    return pacer.position().stoodIn?.turn;
  });
  assert.deepEqual(told, [undefined, 4, 4, 6, undefined]);
});
