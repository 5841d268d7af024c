// What is said about a position: on the felt, under the table, and about a fault.

import { fill, html, setAttribute } from "./elements.js";
import { isFresh } from "./positions.js";
import { SEATS, cardText, placeText, scoreText, seatName, timeText, withCards, wrappingName } from "./words.js";

function listed(story, seats) {
  return seats.map((seat, at) => [at > 0 && " and ", seatName(story, seat)]);
}

function redealWords(story, { seats, words }) {
  return [listed(story, seats), ` ${words}.`];
}

/** A redeal, a round's scores or the result, for the middle of the table. Otherwise null. */
export function noticeAt({ story, position, atEnd }) {
  const { round, number, deal, next, scored } = position;
  const heading = (text) => html("strong", {}, text);
  if (deal.redeal && !next) return [heading("Redeal"), html("p", {}, redealWords(story, deal.redeal))];
  if (!scored) return null;
  const row = (seat, ...figures) =>
    html(
      "li",
      {},
      wrappingName(story, seat),
      figures.map((figure) => html("span", {}, figure)),
    );
  if (!atEnd) {
    const rows = SEATS.map((seat) =>
      row(seat, `${round.calls[seat]}/${round.won[seat]}`, scoreText(round.scores[seat])),
    );
    return [heading(`Round ${number}`), html("ul", {}, rows)];
  }
  const rows = [...SEATS]
    .sort((one, other) => story.places[one] - story.places[other])
    .map((seat) => {
      const place = story.faulted.includes(seat) ? "fault" : placeText(story.places[seat]);
      return row(seat, place, scoreText(story.counted[seat]));
    });
  const why = story.faulted.length > 0 && html("small", {}, "A fault lowers the total that counts.");
  return [heading("Result"), html("ul", {}, rows), why];
}

function whatHappened({ story, position }) {
  const { round, number, turn, scored, attempt } = position;
  if (scored) return `Round ${number} is over.`;
  if (!turn) return [seatName(story, round.dealer), attempt ? " deals again." : " deals."];
  const name = seatName(story, turn.seat);
  const mover = turn.fault
    ? [name, html("b", { class: "cb-bad" }, ` ${turn.fault.title}.`), " The stand-in"]
    : [turn.stand_in && "The stand-in for ", name];
  return [
    mover,
    turn.card ? [" plays ", cardText(turn.card)] : ` calls ${turn.call}`,
    turn.ms !== undefined && html("span", { class: "cb-muted" }, ` in ${timeText(turn.ms)}`),
    ".",
  ];
}

function whatFollows({ story, position, seat, atEnd }) {
  const { deal, turn, next } = position;
  if (turn?.winner !== undefined) {
    const makes = turn.made?.includes(turn.winner);
    const settled = (seats, words, kind) =>
      seats?.length > 0 && [" ", html("b", { class: kind }, words), " ", listed(story, seats), "."];
    return [
      seatName(story, turn.winner),
      makes ? [" wins, and ", html("b", { class: "cb-good" }, "makes its call.")] : " wins the trick.",
      settled(
        turn.made?.filter((one) => one !== turn.winner),
        "Made:",
        "cb-good",
      ),
      settled(turn.broken, "Broken:", "cb-bad"),
    ];
  }
  if (next) {
    // The reason would give away a hand that this view hides.
    const known = seat === null || seat === next.seat;
    const reason = known && [": ", withCards(next.duty)];
    return [seatName(story, next.seat), next.card ? " to play" : " to call", reason, "."];
  }
  if (deal.redeal) return ["Redeal: ", redealWords(story, deal.redeal)];
  if (!atEnd) return [seatName(story, story.rounds[position.number].dealer), " deals next."];
  const winners = SEATS.filter((one) => story.places[one] === 1 && !story.faulted.includes(one));
  if (winners.length === 0) return "Every bot faulted, so nobody wins.";
  return [listed(story, winners), winners.length > 1 ? " share the match." : " wins the match."];
}

export function commentary(player) {
  const element = html("div", { class: "cb-commentary" });
  const draw = () => {
    // A screen reader could not keep up with play.
    element.ariaLive = player.playing ? "off" : "polite";
    fill(element, html("p", {}, whatHappened(player)), html("p", {}, whatFollows(player)));
  };
  return { element, draw };
}

export function faultNotice(player) {
  const element = html("div", { class: "cb-faults", role: "status" });
  let shown;
  const draw = () => {
    const { story, position, faults } = player;
    const here = faults.filter((fault) => isFresh(fault, position));
    const seats = here.map((fault) => fault.seat).join();
    // It lies on the table, away from the hand of a seat that it speaks of.
    const opposite = ((player.seat ?? 0) + 2) % 4;
    setAttribute(element, "data-low", here.length === 1 && here[0].seat === opposite);
    if (seats === shown) return;
    shown = seats;
    const notices = here.map(({ seat, title, message }) =>
      html(
        "p",
        {},
        html("strong", {}, "Fault: ", seatName(story, seat), ` ${title}. `),
        message && html("span", { class: "cb-message" }, message),
        " The stand-in plays this seat from here on.",
      ),
    );
    fill(element, notices);
  };
  return { element, draw };
}
