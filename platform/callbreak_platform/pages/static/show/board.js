// The standings. A row keeps its element, so it slides to its new place.

import { reducedMotion } from "../viewer/cards.js";
import { fill, html, setAttribute } from "../viewer/elements.js";
import { scoreText } from "../viewer/words.js";

const rows = new Map();
let drawn;

export function drawBoard(list, { board, names, seats = [] }) {
  const wanted = JSON.stringify([board, names, seats]);
  if (wanted === drawn) return;
  drawn = wanted;
  const tops = new Map([...list.children].map((row) => [row, row.offsetTop]));
  list.replaceChildren(
    ...board.map(({ bot, rank, points, score }) => {
      const row = rows.get(bot) ?? rows.set(bot, html("li")).get(bot);
      const gain = tops.has(row) ? Math.round((points - row.dataset.points) * 100) / 100 : 0;
      row.dataset.points = points;
      setAttribute(row, "class", seats.includes(bot) && `cb-seat-${seats.indexOf(bot)}`);
      setAttribute(row, "data-leads", rank === 1 && board.some((other) => other.rank > 1));
      fill(
        row,
        html("span", { class: "rank" }, rank),
        html("bdi", {}, names[bot]),
        html("b", {}, gain > 0 && html("ins", { "aria-hidden": "true" }, `+${gain}`), points),
        html("span", {}, scoreText(score)),
      );
      return row;
    }),
  );
  if (reducedMotion.matches) return;
  for (const [row, top] of tops) {
    const translate = [`0 ${top - row.offsetTop}px`, "0 0"];
    row.animate({ translate }, { duration: 900, delay: 500, fill: "backwards", easing: "ease-in-out" });
  }
}
