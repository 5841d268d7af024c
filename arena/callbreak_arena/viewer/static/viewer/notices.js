// What is said about a position: on the felt, under the table, and about a fault.

import { fill, html } from "./elements.js";
import { SEATS, cardText, placeText, scoreText, seatName, timeText, withCards } from "./words.js";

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
    html("li", {}, seatName(story, seat), figures.map((figure) => html("span", {}, figure)));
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
      return row(seat, place, scoreText(round.totals[seat]));
    });
  return [heading("Result"), html("ul", {}, rows)];
}

function whatHappened({ story, position }) {
  const { round, number, turn, scored, attempt } = position;
  if (scored) return `Round ${number} is over.`;
  if (!turn) return [seatName(story, round.dealer), attempt ? " deals again." : " deals."];
  return [
    turn.stand_in && "The stand-in for ",
    seatName(story, turn.seat),
    turn.card ? [" plays ", cardText(turn.card)] : ` calls ${turn.call}`,
    turn.ms !== undefined && html("span", { class: "cb-muted" }, ` in ${timeText(turn.ms)}`),
    ".",
  ];
}

function whatFollows({ story, position, seat, atEnd }) {
  const { deal, turn, next } = position;
  if (turn?.winner !== undefined) {
    const settled = (outcome) =>
      turn[outcome] && [
        ` Call ${outcome}: `,
        listed(story, turn[outcome]),
        ".",
      ];
    return [seatName(story, turn.winner), " wins the trick.", settled("made"), settled("broken")];
  }
  if (next) {
    // The reason would give away a hand that this view hides.
    const known = seat === null || seat === next.seat;
    const reason = known && [": ", withCards(next.duty)];
    return [seatName(story, next.seat), next.card ? " to play" : " to call", reason, "."];
  }
  if (deal.redeal) return ["Redeal: ", redealWords(story, deal.redeal)];
  if (!atEnd) return "The deal moves on.";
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

/** A fault stays in sight until its trick, or the calling, is over. */
export function faultNotice(player) {
  const element = html("div", { class: "cb-faults", role: "status" });
  let shown;
  const draw = () => {
    const { story, index, position, faults } = player;
    const first = position.turn ? index - ((position.step - 1) % 4) : index;
    const here = faults.filter((fault) => first <= fault.index && fault.index <= index);
    if (shown === (shown = here.map((fault) => fault.seat).join())) return;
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
