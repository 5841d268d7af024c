// The table: four hands, four name plates, and the calls or the trick in the middle.

import { cardElement, dealFrom, flyFrom, reducedMotion, showFace, sweepTo } from "./cards.js";
import { fill, html, setAttribute } from "./elements.js";
import { noticeAt } from "./notices.js";
import { isFresh, tableAt } from "./positions.js";
import { sideOf } from "./sides.js";
import { showValue } from "./verdicts.js";
import { SEATS, scoreText, seatName } from "./words.js";

const MOVE_MS = 380;

export class Table {
  #player;
  #shown = { index: -2 };
  #hands;
  #plates;
  /** Thirteen cards for each seat, in the order of its hand as dealt. They serve every deal. */
  #cards = SEATS.map(() => Array.from({ length: 13 }, cardElement));
  #trick = html("div", { "data-area": "trick", role: "group", "aria-label": "The trick" });
  #calls = html("div");
  #gathered = html("div");
  #notice = html("div", { class: "cb-notice" });

  constructor(player) {
    this.#player = player;
    this.#hands = SEATS.map((seat) => {
      const label = `Hand of seat ${seat}`;
      return html("div", { "data-area": "hand", "data-seat": seat, role: "group", "aria-label": label });
    });
    this.#plates = SEATS.map((seat) => html("div", { class: "cb-plate", "data-seat": seat }));
    const seats = SEATS.map((seat) => [this.#plates[seat], this.#hands[seat]]);
    const middle = [this.#gathered, this.#trick, this.#calls, this.#notice];
    this.element = html(
      "div",
      { class: "cb-table" },
      html("div", { class: "cb-felt" }, html("div", { class: "cb-things" }, seats, middle)),
    );
  }

  draw() {
    const { story, position, index, seat: viewer, speed } = this.#player;
    if (index === this.#shown.index && viewer === this.#shown.viewer) return;
    const distance = index - this.#shown.index;
    const moves = Math.abs(distance) === 1 && !reducedMotion.matches;
    const duration = MOVE_MS / Math.max(speed / 1.5, 1);
    const previous = this.#shown.position;
    this.#shown = { index, viewer, position };

    for (const animation of this.element.getAnimations({ subtree: true })) animation.cancel();
    setAttribute(this.element, "data-moving", moves);
    const flier = moves && this.#cardOf(distance > 0 ? position : previous);
    const start = flier && flier.getBoundingClientRect();
    const winner = moves && distance > 0 ? previous.turn?.winner : undefined;

    const { seats, middle } = tableAt(story, position);
    const trick = middle.map((turn) => this.#cardOf({ ...position, turn })).filter(Boolean);
    for (const seat of SEATS) {
      this.#drawPlate(seat, seats[seat]);
      this.#drawCards(seat, seats[seat].hand, middle);
    }
    this.#trick.replaceChildren(...trick);
    const notice = noticeAt(this.#player);
    fill(this.#notice, notice);
    fill(this.#calls, notice ? [] : middle.filter((turn) => turn.call).map((turn) => this.#call(turn)));

    if (flier?.isConnected) flyFrom(flier, start, duration);
    if (winner !== undefined) this.#gather(winner, duration * 1.4);
    if (moves && distance > 0 && position.step === 0) this.#deal(duration);
  }

  #sideOf(seat) {
    const { story, seat: viewer } = this.#player;
    return sideOf(seat, viewer ?? 0, story.direction);
  }

  /** The element of the card that was played to reach a position, if one was. */
  #cardOf({ turn, deal }) {
    return turn?.card && this.#cards[turn.seat][deal.hands[turn.seat].indexOf(turn.card)];
  }

  #drawPlate(seat, { call, won, outcome, total }) {
    const { story, position, index, faults } = this.#player;
    const { round, turn, next } = position;
    const plate = this.#plates[seat];
    const tag = (kind, text) => html("span", { class: `cb-tag cb-${kind}` }, text);
    const fault = faults.find((one) => one.seat === seat && one.index <= index);
    setAttribute(plate, "data-side", this.#sideOf(seat));
    setAttribute(plate, "data-active", (turn?.winner ?? next?.seat) === seat);
    setAttribute(plate, "data-outcome", outcome);
    setAttribute(plate, "data-settled-now", Boolean(turn?.[outcome]?.includes(seat)));
    const figure = (word, value) => html("span", {}, `${word} `, html("b", {}, value));
    fill(
      plate,
      seatName(story, seat),
      html(
        "span",
        { class: "cb-figures" },
        figure("call", call ?? "–"),
        figure("won", won),
        html("span", { class: "cb-total", title: "Total so far" }, scoreText(total)),
      ),
      html(
        "span",
        { class: "cb-tags" },
        fault && (isFresh(fault, position) ? tag("fault", "fault") : tag("stand-in", "stand-in")),
        outcome && tag(outcome, outcome),
        round.dealer === seat && tag("dealer", "dealer"),
      ),
    );
  }

  #drawCards(seat, hand, middle) {
    const { position, seat: viewer } = this.#player;
    const { deal, turn, next } = position;
    const open = viewer === null || viewer === seat;
    // A finished trick is left to be looked at. Its winner may lead any card anyway.
    const choosing = open && next?.seat === seat && turn?.winner === undefined;
    const legal = choosing ? next.legal : undefined;
    const played = middle.find((one) => one.seat === seat && one.card);
    // The choice that has just been made, or else the one to come.
    const weighed = open && (turn?.seat === seat ? turn : choosing && next);
    const holder = this.#hands[seat];
    setAttribute(holder, "data-side", this.#sideOf(seat));

    deal.hands[seat].forEach((card, at) => {
      const element = this.#cards[seat][at];
      const place = hand.indexOf(card);
      const inTrick = card === played?.card;
      const wins = inTrick && turn.winner === seat;
      const allowed = place >= 0 && legal ? legal.includes(card) : null;
      setAttribute(element, "data-legal", allowed === null ? null : String(allowed));
      setAttribute(element, "data-side", inTrick && this.#sideOf(seat));
      setAttribute(element, "data-seat", inTrick && seat);
      setAttribute(element, "data-wins", wins);
      setAttribute(element, "data-stand-in", inTrick && played.stand_in);
      showValue(element, card, weighed?.verdict);
      if (inTrick) {
        showFace(element, card, `, from seat ${seat}${wins ? ", wins" : ""}`);
      } else if (place >= 0) {
        showFace(element, open ? card : null, allowed ? ", legal" : "");
        element.style.setProperty("--place", place - (hand.length - 1) / 2);
        if (element.parentNode !== holder) this.#putInHand(holder, element, at, seat);
      } else {
        element.remove();
      }
    });
  }

  #putInHand(holder, element, at, seat) {
    const later = this.#cards[seat].slice(at + 1).find((other) => other.parentNode === holder);
    holder.insertBefore(element, later ?? null);
  }

  #call(turn) {
    const latest = turn === this.#player.position.turn;
    const attributes = { class: "cb-call", "data-side": this.#sideOf(turn.seat), "data-latest": latest };
    return html("div", attributes, html("small", {}, "calls"), turn.call);
  }

  #gather(winner, duration) {
    const backs = SEATS.map((seat) => {
      const back = cardElement();
      setAttribute(back, "data-side", this.#sideOf(seat));
      return back;
    });
    fill(this.#gathered, backs);
    const box = this.#plates[winner].getBoundingClientRect();
    for (const back of backs) sweepTo(back, box, duration);
  }

  #deal(duration) {
    const { dealer } = this.#player.position.round;
    const order = this.#cards[0].flatMap((_, at) => SEATS.map((step) => this.#cards[(dealer + 1 + step) % 4][at]));
    dealFrom(order, this.#plates[dealer].getBoundingClientRect(), duration);
  }
}
