// The cloth: four name plates and the trick. It is the viewer's table, fitted to the window.

import { cardElement, flyFrom, reducedMotion, showFace, sweepTo } from "../cards.js";
import { html, setAttribute } from "../elements.js";
import { sideOf } from "../sides.js";
import { SEATS, scoreText } from "../words.js";
import { paced } from "./pacing.js";
import { nameOf, redraw, shownName } from "./parts.js";

const FLIGHT_MS = 320;

export class Felt {
  #plates = SEATS.map((seat) => html("div", { class: "cb-plate", "data-seat": seat, role: "group" }));
  #trick = html("div", { "data-area": "trick", role: "group", "aria-label": "The trick" });
  #leaving = html("div", { "aria-hidden": "true" });
  #calls = html("div", { "aria-hidden": "true" });
  #cards = new Map();
  #winner;
  #started = false;
  element = html(
    "div",
    { class: "cb-felt" },
    html("div", { class: "cb-things" }, this.#plates, this.#leaving, this.#trick, this.#calls),
  );

  /** `boxInHand` gives the place from which one of the person's own cards flies. */
  draw(state, position, boxInHand) {
    const side = (seat) => sideOf(seat, state.seat, state.view.rules.direction);
    for (const seat of SEATS) this.#drawPlate(state, position, seat, side(seat));
    const moves = this.#started && !reducedMotion.matches;
    this.#started = true;
    this.#clearTrick(position, moves);
    this.#winner = position.trick.at(-1)?.winner;
    for (const { seat, card } of position.trick) {
      if (!this.#cards.has(card)) {
        const element = cardElement();
        showFace(element, card, `, from ${nameOf(state, seat)}`);
        setAttribute(element, "data-side", side(seat));
        this.#cards.set(card, element);
        this.#trick.append(element);
        if (moves) flyFrom(element, boxInHand(card) ?? this.#boxOf(seat), paced(FLIGHT_MS));
      }
      setAttribute(this.#cards.get(card), "data-wins", seat === this.#winner);
    }
    const calls = position.moves.length <= 4 && !position.mine && !position.ends ? position.moves : [];
    const chip = ({ seat, call }) =>
      html("div", { class: "cb-call", "data-side": side(seat) }, html("small", {}, "calls"), call);
    redraw(this.#calls, calls, () => calls.map(chip));
  }

  /** Shows the seconds that a seat has left, or none for null. */
  showClock(seat, seconds) {
    this.#plates.forEach((plate, each) => {
      setAttribute(plate, "data-seconds", each === seat && seconds !== null && `${seconds} s`);
    });
  }

  #clearTrick({ trick }, moves) {
    for (const [card, element] of this.#cards) {
      if (trick.some((move) => move.card === card)) continue;
      this.#cards.delete(card);
      if (moves && this.#winner !== undefined) {
        setAttribute(element, "data-wins", null);
        this.#leaving.append(element);
        sweepTo(element, this.#boxOf(this.#winner), paced(FLIGHT_MS));
      } else {
        element.remove();
      }
    }
  }

  #boxOf(seat) {
    const { x, y, width, height } = this.#plates[seat].getBoundingClientRect();
    return new DOMRect(x + (width - height) / 2, y, height, height);
  }

  #drawPlate(state, position, seat, side) {
    const plate = this.#plates[seat];
    const [call, won, total] = [position.calls[seat], position.won[seat], position.totals[seat]];
    const spare = state.view.rules.max_extra_tricks ?? 13;
    const left = 13 - position.won.reduce((sum, each) => sum + each);
    const broken = call && (won + left < call || won > call + spare);
    const made = call && won >= call && won + left <= call + spare;
    const [dealer, away] = [position.deal.dealer === seat, state.seats[seat].away];
    const tag = (kind) => html("span", { class: `cb-tag cb-${kind}` }, kind);
    setAttribute(plate, "aria-label", nameOf(state, seat));
    setAttribute(plate, "data-side", side);
    setAttribute(plate, "data-active", position.toMove === seat);
    setAttribute(plate, "data-outcome", (broken && "broken") || (made && "made") || null);
    redraw(plate, [nameOf(state, seat), call, won, total, broken, made, dealer, away], () => [
      html("span", { class: "cb-name", title: state.seats[seat].name }, shownName(state, seat)),
      html(
        "span",
        { class: "cb-figures" },
        call ? html("span", {}, "won ", html("b", {}, won), " of ", html("b", {}, call)) : "no call yet",
        html("span", { class: "cb-total" }, html("span", { class: "cb-unseen" }, ", total "), scoreText(total)),
      ),
      html(
        "span",
        { class: "cb-tags" },
        away && tag("stand-in"),
        broken ? tag("broken") : made ? tag("made") : dealer && tag("dealer"),
      ),
    ]);
  }
}
