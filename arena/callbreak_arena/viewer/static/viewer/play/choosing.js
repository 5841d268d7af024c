// A move takes two presses, so that a slip of the finger plays nothing.

// Two touches closer together than this are one finger that bounced.
const BOUNCE_MS = 120;

export class Chooser {
  /** The legal call or card that is raised, and the card whose rule is being shown. */
  chosen = null;
  refused = null;
  #legal = [];
  #turn = null;
  #chosenAt = 0;

  /** `legal` is empty unless a move is due. A choice lasts for its turn. */
  offer(turn, legal) {
    if (turn !== this.#turn || !legal.length) this.chosen = this.refused = null;
    this.#turn = turn;
    this.#legal = legal;
  }

  choose(move) {
    const allowed = this.#legal.includes(move);
    this.chosen = allowed ? move : null;
    this.refused = !allowed && typeof this.#legal[0] === typeof move ? move : null;
  }

  /** Whether this press is the one that makes the move. */
  press(move, event) {
    if (move === this.chosen) {
      return event.pointerType !== "touch" || event.timeStamp - this.#chosenAt > BOUNCE_MS;
    }
    this.choose(move);
    this.#chosenAt = event.timeStamp;
    return false;
  }
}
