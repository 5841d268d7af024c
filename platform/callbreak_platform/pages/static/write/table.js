// The opponents, season and seed that its person has chosen.

import { byId } from "./page.js";

const seats = () => [...byId("table").querySelectorAll("[name=opponent]")];

/** As the API takes them. What is left out is the site's to choose. */
export function chosenTable() {
  const opponents = seats()
    .map(({ value }) => Number(value))
    .filter(Boolean);
  const [season, seed] = [Number(byId("season").value), byId("seed").value.trim()];
  return { ...(opponents.length && { opponents }), ...(season && { season }), ...(seed && { seed }) };
}

/** A boss that is beaten while the page is open gives its seats to the next. */
function followTheBoss() {
  let { boss } = byId("lesson").dataset;
  document.addEventListener("htmx:afterSettle", () => {
    const next = byId("lesson").dataset.boss;
    if (next !== boss && seats().every((seat) => seat.selectedOptions[0].text === boss)) {
      for (const seat of seats()) seat.value = [...seat.options].find(({ text }) => text === next).value;
      byId("table").dispatchEvent(new Event("change"));
    }
    boss = next;
  });
}

export function startTable(saver) {
  followTheBoss();
  // A season may withhold the house bots, or have opponents of its own.
  const leaveToSeason = () => {
    if (byId("season").value) for (const seat of seats()) seat.value = "";
  };
  byId("season").value = saver.draft.season ?? "";
  if (byId("season").selectedIndex < 0) byId("season").value = "";
  leaveToSeason();
  byId("season").addEventListener("change", () => {
    leaveToSeason();
    saver.describe({ season: Number(byId("season").value) || null });
  });
}
