// Pressing a passage scrolls the other source, so that its twin is level with it.

/** @returns {HTMLElement} */
const passageIn = (source, number) => source.querySelector(`[data-passage="${number}"]`);

document.addEventListener("click", ({ target }) => {
  /** @type {HTMLElement} */
  const pressed = /** @type {Element} */ (target).closest(".passage");
  if (!pressed) return;
  const own = pressed.closest(".source");
  const same = `[data-passage="${pressed.dataset.passage}"]`;
  for (const each of document.querySelectorAll(".passage")) each.classList.toggle("chosen", each.matches(same));
  const other = [...document.querySelectorAll(".source")].find((each) => each !== own);
  const twin = other && passageIn(other, pressed.dataset.passage);
  if (twin) other.scrollTop = twin.offsetTop - Math.max(pressed.offsetTop - own.scrollTop, 0);
});

// The top of a file is often starter code, so both sides open at the first passage.
for (const source of document.querySelectorAll(".source")) {
  const first = passageIn(source, 1);
  if (first) source.scrollTop = first.offsetTop - source.clientHeight / 4;
}
