// What stands in the table's place between deals.

import { cardElement, showFace } from "../viewer/cards.js";
import { fill, html, svg } from "../viewer/elements.js";
import { placeText, scoreText } from "../viewer/words.js";

const title = (text) => html("h2", {}, text);
const line = (text) => html("p", {}, text);

/** Each child gets its number, by which it takes its turn to appear. */
function numbered(element) {
  [...element.children].forEach((child, at) => child.style.setProperty("--n", at));
  return element;
}

function fan(cards) {
  const elements = cards.map((card) => {
    const element = cardElement();
    showFace(element, card);
    return element;
  });
  return numbered(html("div", { class: "fan", "aria-hidden": "true" }, elements));
}

function plates({ seats, names }, rows) {
  const plate = ([bot, before, after]) =>
    html(
      "li",
      { class: `cb-seat-${seats.indexOf(bot)}` },
      before && html("span", {}, before),
      html("bdi", {}, names[bot]),
      after && html("b", {}, after),
    );
  return numbered(html("ul", {}, rows.map(plate)));
}

function confetti() {
  const pieces = Array.from({ length: 48 }, (_, at) => {
    const piece = html("i", {}, `${"♠♥♣♦"[at % 4]}\ufe0e`);
    piece.style.setProperty("--x", Math.random());
    piece.style.setProperty("--late", Math.random());
    return piece;
  });
  return html("div", { class: "confetti", "aria-hidden": "true" }, pieces);
}

function crown() {
  const d = "M8 52 2 14l26 18L50 2l22 30 26-18-6 38zM8 57h84v8H8z";
  return svg("svg", { class: "crown", viewBox: "0 0 100 66", "aria-hidden": "true" }, svg("path", { d }));
}

const SPADES = ["TS", "JS", "QS", "KS", "AS"];
const SCENES = {
  lobby: () => [fan(SPADES), title("The show begins soon"), line("Spades are always trump.")],
  interval: ({ round, leg }) => [
    fan(SPADES),
    title(leg ? `That was leg ${leg} of the decider` : `That was round ${round}`),
    line("There is more to come."),
  ],
  cancelled: () => [title("This season was cancelled")],
  seats: (frame) => [
    frame.tie_break > 0 && line("It is a tie, so they play on."),
    title(`${frame.tie_break ? "Tie-break match" : "Match"} ${frame.match}`),
    plates(
      frame,
      frame.seats.map((bot) => [bot]),
    ),
  ],
  result: (frame) => [
    title(`Result of match ${frame.match}`),
    plates(
      frame,
      frame.result.map(({ bot, place, total, fault }) => [
        bot,
        placeText(place),
        `${fault ? "fault, " : ""}${scoreText(total)}`,
      ]),
    ),
  ],
  verdict: (frame) => [
    title("Through to the next round"),
    plates(
      frame,
      frame.going_on.map((bot) => [bot]),
    ),
  ],
  wait: () => [fan(SPADES.map(() => null)), title("All the cards are played…")],
  champion: ({ champions, names, teams }) => [
    // A group has none.
    champions.length > 0 ? [confetti(), crown()] : fan(SPADES),
    line(["All is played", "Champion", "Joint champions"][Math.min(champions.length, 2)]),
    champions.map((bot) => [title(html("bdi", {}, names[bot])), line(html("bdi", {}, teams[bot]))]),
  ],
};

let drawn;

export function drawCard(card, frame) {
  const wanted = JSON.stringify([frame.scene, frame.round, frame.step, frame.champions, frame.names]);
  if (wanted === drawn) return;
  drawn = wanted;
  document.body.toggleAttribute("data-dealt", Boolean(frame.deal));
  fill(card, SCENES[frame.scene]?.(frame));
}
