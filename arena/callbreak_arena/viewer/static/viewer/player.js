// Where the viewer stands in a match, whose view it takes, and whether it is playing.

import { listFaults, listPositions, stepFrom } from "./positions.js";

export const SPEEDS = [0.5, 1, 2, 4, 8];

/** How long a position stays at normal speed, in milliseconds: longer where there is more to read. */
function dwell({ turn, step, scored, deal, next }) {
  if (scored || turn?.fault || (deal.redeal && !next)) return 3200;
  if (turn?.made || turn?.broken) return 2000;
  return step % 4 === 0 ? 1400 : 750;
}

export class Player {
  index = 0;
  /** The seat whose view is shown, or null for all hands open. */
  seat = null;
  speed = 1;
  playing = false;
  loops = false;
  /** Whether what is still to come is kept out of sight. */
  suspense = false;
  showTable = () => {};
  toTurningPoint = () => {};
  #watchers = [];
  #timer;

  constructor(story) {
    this.story = story;
    this.positions = listPositions(story);
    this.faults = listFaults(story, this.positions);
  }

  get position() {
    return this.positions[this.index];
  }

  get atEnd() {
    return this.index === this.positions.length - 1;
  }

  watch(watcher) {
    this.#watchers.push(watcher);
  }

  goTo(index) {
    this.change({ index, playing: false });
  }

  /** For a press on something that may be far from the table. */
  pointTo(index) {
    this.goTo(index);
    this.showTable();
  }

  step(stop, direction) {
    this.goTo(stepFrom(this.positions, this.index, stop, direction));
  }

  toggle() {
    this.change({ playing: !this.playing, index: this.atEnd && !this.playing ? 0 : this.index });
  }

  #advance() {
    const index = (this.index + 1) % this.positions.length;
    this.change({ index, playing: this.loops || index < this.positions.length - 1 });
  }

  /** @param {Partial<Player>} changes */
  change(changes) {
    Object.assign(this, changes);
    clearTimeout(this.#timer);
    if (this.playing) {
      this.#timer = setTimeout(() => this.#advance(), dwell(this.position) / this.speed);
    }
    for (const watcher of this.#watchers) watcher();
  }
}
