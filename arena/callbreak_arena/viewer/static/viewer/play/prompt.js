// The line between the cloth and the hand: what is happening, and the one button that matters now.

import { button, html, redraw, setData } from "../elements.js";
import { say } from "../say.js";
import { moveText } from "../verdicts.js";
import { cardText } from "../words.js";
import { mainButton, moveWords, shownName, winnerWords } from "./parts.js";

/** For the eye only: the narrator has told a screen reader already. */
const quiet = (words) => html("span", { "aria-hidden": "true" }, words);
const redealWords = ({ redeals }) => redeals.length > 0 && say("Dealt again. {why}", { why: redeals.at(-1) });

/** `actions` has `play(move)`, `next()`, `back()` and `hint()`. */
export function promptLine(chooser, actions) {
  let offered;
  const [words, standIn] = [html("p", { role: "status" }), html("p", { class: "pl-stand-in" })];
  const [hinter, main] = [button("Hint", actions.hint), mainButton("", () => offered.act())];
  const element = html("div", { class: "pl-prompt" }, standIn, words, hinter, main);
  const write = (holder, children) => {
    const line = html("span", {}, children);
    redraw(holder, line.textContent, () => line);
  };
  const draw = (state, position, hint) => {
    const toAct = position.mine && !state.seats[state.seat].away;
    offered = toAct ? ownTurn(state.view, position, chooser, hint, actions) : waiting(state, position, actions);
    write(standIn, position.stoodIn && moveWords(state, position.stoodIn));
    write(words, offered.words);
    write(main, offered.label);
    main.hidden = !offered.label;
    hinter.hidden = !(state.hints && position.mine && state.view.legal.length > 1) || Boolean(hint);
    setData(element, { tone: offered.tone });
  };
  return { element, draw, focus: () => main.focus({ preventScroll: true }) };
}

function waiting(state, { ends, deal, trick, toMove, calling }, { back, next }) {
  if (state.status === "playing" && state.seats[state.seat].away) {
    return { words: "The stand-in is playing for you.", label: "I am back", act: back, tone: "alert" };
  }
  if (ends === "scored") return { words: say("Round {round} is over.", deal), label: "Next round", act: next };
  if (ends) return { words: "Nobody scores for this deal.", label: "Deal again", act: next };
  const winner = trick.at(-1)?.winner;
  if (winner !== undefined) return { words: quiet(winnerWords(state, winner)) };
  if (toMove === null || toMove === state.seat) return {};
  const moving = say(calling ? "{name} is calling…" : "{name} is playing…", { name: shownName(state, toMove) });
  return { words: state.notice || (calling && redealWords(deal)) || quiet(moving) };
}

function ownTurn({ legal, forbidden }, { calling, trick, deal }, { chosen, refused }, hint, { play }) {
  const move = chosen ?? (legal.length === 1 ? legal[0] : null);
  const label = move && (calling ? say("Call {move}", { move }) : say("Play {card}", { card: cardText(move) }));
  let words = trick.length ? "Your turn. Choose a card." : "You lead. Choose any card.";
  if (legal.length === 1) words = "Your turn. Only one card can be played.";
  if (calling) words = [redealWords(deal) || "Your turn.", "Choose your call."].join(" ");
  if (hint) words = hintWords(hint, calling);
  if (chosen) words = calling ? "Press it again to call." : "Press it again to play it.";
  return { label, act: () => play(move), words: forbidden[refused] ?? words, tone: refused ? "alert" : "turn" };
}

function hintWords({ best }, calling) {
  const advice = say(calling ? "Hint: call {best}." : "Hint: play {best}.", { best: moveText(best) });
  return advice.concat(" ", "Each number is your likely lead over the others.");
}
