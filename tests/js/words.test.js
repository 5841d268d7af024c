import assert from "node:assert/strict";
import test from "node:test";
import { say, sayCount, sayList } from "../../arena/callbreak_arena/viewer/static/viewer/say.js";
import { cardName, scoreText, timeText, turnText } from "../../arena/callbreak_arena/viewer/static/viewer/words.js";

test("values go where the sentence names them, and are never read as part of it", () => {
  assert.equal(say("{b} beats {a} by {by}.", { a: "{b}", b: "$&", by: 0 }), "$& beats {b} by 0.");
});

test("an element among the values is handed on, and not turned into text", () => {
  const name = { tagName: "BDI" };
  assert.deepEqual(say("Log of {name}.", { name }), ["Log of ", name, "."]);
  assert.deepEqual(sayList([name, "B", "C"]), [name, ", ", "B", " and ", "C"]);
});

test("only a count of one takes the singular", () => {
  const sentences = [0, 1, 2].map((count) => sayCount(count, "{count} trick", "{count} tricks"));
  assert.deepEqual(sentences, ["0 tricks", "1 trick", "2 tricks"]);
});

test("a move says who made it", () => {
  assert.equal(turnText({ card: "TH" }, "Asha", cardName), "Asha plays 10 of hearts.");
  assert.equal(turnText({ call: 3, stand_in: true }, "Asha"), "The stand-in for Asha calls 3.");
});

test("a score has one decimal, a true minus sign, and no negative zero", () => {
  assert.deepEqual([3, -2.1, -0.04].map(scoreText), ["3.0", "−2.1", "0.0"]);
});

test("a time keeps a useful number of digits", () => {
  assert.deepEqual([0, 0.04, 2.34, 87.6, 1500].map(timeText), ["0.0 ms", "<0.1 ms", "2.3 ms", "88 ms", "1.50 s"]);
});
