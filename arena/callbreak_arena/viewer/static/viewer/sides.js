// Where each seat is drawn.

const SIDES = { clockwise: ["south", "west", "north", "east"], anticlockwise: ["south", "east", "north", "west"] };

/** The seat `nearest` is at the bottom. */
export function sideOf(seat, nearest, direction) {
  return SIDES[direction][(seat - nearest + 4) % 4];
}
