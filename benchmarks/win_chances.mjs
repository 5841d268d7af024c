// Reads stories as lines of JSON, and writes for each the viewer's chances: with open hands, or as one seat.

import { readFileSync } from "node:fs";
import { winChances } from "../arena/callbreak_arena/viewer/static/viewer/chances.js";
import { startEngine } from "../arena/callbreak_arena/viewer/static/viewer/engine.js";
import { Player } from "../arena/callbreak_arena/viewer/static/viewer/player.js";

const [binary, seat = "null"] = process.argv.slice(2);
const engine = await startEngine(readFileSync(binary));
for (const line of readFileSync(0, "utf8").trim().split("\n")) {
  const points = [...winChances(engine, new Player(JSON.parse(line)), JSON.parse(seat))];
  console.log(JSON.stringify(points.map(({ chances }) => chances)));
}
