// A season's show. The server sends one frame for each step, and this page only draws it.

import { drawBoard } from "./board.js";
import { drawCard } from "./scenes.js";
import { Stage } from "./stage.js";

const POLL_MS = 1500;
const $ = (id) => document.getElementById(id);
const stage = new Stage($("stage"));
let latest;

function caption({ round, leg, table, tables, tie_break, match, matches, deal, seats }) {
  if (!seats) return "";
  const parts = [
    leg ? `Decider, leg ${leg}` : `Round ${round}`,
    tables > 1 && `Table ${table} of ${tables}`,
    tie_break > 0 && `Tie-break ${tie_break}`,
    `Match ${match} of ${matches}`,
    deal && `Deal ${deal.number} of ${deal.of}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

function draw(text) {
  const frame = JSON.parse(text);
  $("state").textContent = frame.playing === false ? "Paused" : "";
  if (text === latest) return;
  latest = text;
  document.body.dataset.scene = frame.scene;
  $("caption").textContent = caption(frame);
  $("board-title").textContent = frame.tie_break ? "Tie-break" : "Standings";
  stage.show(frame);
  drawCard($("card"), frame);
  drawBoard($("board"), frame);
  keepRemoteInStep(frame);
}

function keepRemoteInStep(frame) {
  const remote = $("remote");
  if (!remote?.dataset.round) return;
  if (frame.seats) remote.querySelector("[name=step]").value = frame.step;
  else setTimeout(() => location.reload(), POLL_MS);
}

// The stream brings the frames. While there is none, the page asks for them.
let stream;
function listen() {
  if (!document.body.dataset.events) return;
  stream = new EventSource(document.body.dataset.events);
  stream.onmessage = ({ data }) => draw(data);
  stream.onerror = () => stream.readyState === EventSource.CLOSED && setTimeout(listen, 15_000);
}

async function poll() {
  const isQuiet = () => stream?.readyState !== EventSource.OPEN;
  if (isQuiet() && !document.hidden) {
    try {
      const answer = await fetch(document.body.dataset.frame, { signal: AbortSignal.timeout(10_000) });
      if (!answer.ok) throw new Error(answer.statusText);
      const text = await answer.text();
      if (isQuiet()) draw(text);
    } catch {
      $("state").textContent = "Connecting…";
    }
  }
  setTimeout(poll, POLL_MS);
}

listen();
setTimeout(poll, stream ? POLL_MS : 0);

$("full-screen").onclick = () => document.documentElement.requestFullscreen();
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A projector must not go to sleep. Browsers allow this only over HTTPS.
const stayAwake = () => navigator.wakeLock?.request().catch(() => {});
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
