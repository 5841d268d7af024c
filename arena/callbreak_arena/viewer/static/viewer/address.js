// A position's link, such as #round=2&trick=7, and the position that a link names.

export function linkTo({ number, deal, attempt, step, trick, card, scored }, seat) {
  const keys = { round: number };
  if (deal.redeal) keys.redeal = attempt + 1;
  if (scored) keys.scored = 1;
  else if (trick) Object.assign(keys, { trick }, card < 4 && { card });
  else if (step) keys.call = step;
  if (seat !== null) keys.seat = seat;
  return `#${new URLSearchParams(keys)}`;
}

/** Null for a link that names no round. A place that the match lacks gives the nearest one. */
export function readLink(hash, positions) {
  const keys = new URLSearchParams(hash.slice(1).toLowerCase());
  const read = (key, low, high) => {
    const value = Number.parseInt(keys.get(key), 10);
    return Number.isNaN(value) ? null : Math.min(Math.max(value, low), high);
  };
  const number = read("round", 1, positions.at(-1).number);
  if (number === null) return null;
  const deals = positions.filter((position) => position.number === number && position.step === 0);
  const { index, deal } = deals[(read("redeal", 1, deals.length) ?? deals.length) - 1];
  const trick = read("trick", 0, 13);
  let step = read("call", 0, 4) ?? 0;
  if (trick !== null) step = 4 * trick + (read("card", 0, 4) ?? 4);
  step = Math.min(step, deal.turns.length);
  if (keys.has("scored") && !deal.redeal) step = deal.turns.length + 1;
  return { index: index + step, seat: read("seat", 0, 3) };
}

/** Keeps links to matches on the same deals on this round and seat, and so on the same hand. */
export function keepLinksInStep(player, links) {
  const draw = () => {
    const { position, seat, suspense } = player;
    const keys = { round: position.number, ...(seat !== null && { seat }) };
    for (const link of links) {
      link.search = suspense ? "suspense" : "";
      link.hash = new URLSearchParams(keys);
    }
  };
  return { draw };
}

/** Keeps the address on the position shown, and follows the address when the user changes it. */
export function followAddress(player) {
  const follow = () => {
    const target = readLink(location.hash, player.positions);
    if (target) player.change({ ...target, playing: false });
  };
  follow();
  addEventListener("hashchange", follow);

  // Browsers refuse a flood of changes to the address, so a drag or a held key is written late.
  let recent = 0;
  let timer;
  const write = () => {
    history.replaceState(history.state, "", linkTo(player.position, player.seat));
    recent += 1;
    setTimeout(() => (recent -= 1), 10_000);
  };
  player.watch(() => {
    clearTimeout(timer);
    if (recent < 30) write();
    else timer = setTimeout(write, 300);
  });
}
