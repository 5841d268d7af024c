// A review beside the match: a line about the last move, and a panel with the mistakes.

import { fill, html, panel, setAttribute } from "./elements.js";
import { callValues, moveText } from "./verdicts.js";
import { positionText, scoreText, seatName } from "./words.js";

// A smaller loss would be shown as 0.0.
const LEAST_SHOWN = 0.05;

/** The better choice would give away a hand that this view hides. */
const mayShow = (player, { seat }) => player.seat === null || player.seat === seat;

const mistakesOf = ({ positions }) => positions.filter(({ turn }) => turn?.verdict?.mistake);

function verdictWords({ chose, best, loss, mistake, trick }) {
  const better = trick ? moveText(best) : ["a call of ", moveText(best)];
  const gain = `${scoreText(loss)} points`;
  if (mistake) return [html("b", { class: "cb-bad" }, "Mistake: "), better, ` was better, by ${gain}.`];
  if (chose === best) return html("b", { class: "cb-good" }, "The best choice.");
  return loss < LEAST_SHOWN ? "As good as any." : ["Close: ", better, ` may be better, by ${gain}.`];
}

export function verdictLine(player) {
  const all = mistakesOf(player);
  // With no spoilers, even their number is a secret.
  const known = () => all.filter(({ turn }) => !player.suspense && mayShow(player, turn));
  const click = () => player.goTo((known().find(({ index }) => index > player.index) ?? known()[0]).index);
  const [words, next] = [html("p"), html("button", { type: "button", click }, "Next mistake")];
  const draw = () => {
    const [verdict, count] = [player.position.turn?.verdict, known().length];
    words.ariaLive = player.playing ? "off" : "polite";
    setAttribute(next, "hidden", count === 0);
    if (verdict && mayShow(player, verdict)) {
      fill(words, verdictWords(verdict), " ", !verdict.trick && callValues(verdict));
    } else {
      const atAnEnd = player.index === 0 || player.atEnd;
      fill(words, atAnEnd && count > 0 && `The review found ${count} ${count > 1 ? "mistakes" : "mistake"}.`);
    }
  };
  return { element: html("div", { class: "cb-verdict" }, words, next), draw };
}

function mistakeRow(player, position) {
  const { seat, chose, best, loss } = position.turn.verdict;
  const moves = html("span", {}, moveText(best), ", not ", moveText(chose));
  const button = html(
    "button",
    { type: "button", click: () => player.goTo(position.index) },
    seatName(player.story, seat, positionText(position)),
    moves,
    html("b", { class: "cb-bad" }, scoreText(-loss)),
  );
  const element = html("li", {}, button);
  const draw = () => {
    setAttribute(element, "hidden", player.suspense && position.index > player.index);
    setAttribute(moves, "hidden", !mayShow(player, { seat }));
    setAttribute(button, "aria-current", position.index === player.index);
  };
  return { element, draw };
}

export function reviewPanel(player) {
  const { story } = player;
  const rows = mistakesOf(player).map((at) => mistakeRow(player, at));
  const lost = ({ seat, loss }) =>
    html(
      "p",
      {},
      seatName(story, seat),
      ` lost ${scoreText(loss.call)} by calls and ${scoreText(loss.play)} by cards.`,
    );
  const clean = !rows.length && html("p", {}, "No decision was clearly a mistake.");
  const decisions = story.reviews.flatMap((review) => review.decisions);
  const recounted =
    decisions.some((one) => one.loss !== one.counted_loss) &&
    html(
      "p",
      {},
      html(
        "small",
        {},
        "The list need not add up to these totals. They include small losses, and count no loss twice.",
      ),
    );
  const totals = html("div", {}, story.reviews.map(lost), recounted, clean);
  const list = html(
    "ul",
    { class: "cb-mistakes cb-scroll" },
    rows.map((row) => row.element),
  );
  const key = "The number on a card is the score to expect for the round if it is played.";
  const draw = () => {
    setAttribute(totals, "hidden", player.suspense && !player.atEnd);
    rows.forEach((row) => row.draw());
  };
  return { element: panel("Review", totals, list, html("p", {}, html("small", {}, key))), draw };
}
