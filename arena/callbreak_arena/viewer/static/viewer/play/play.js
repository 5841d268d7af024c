// The table at which a person plays. `table/wire.py` says how a page mounts it.

import { fill, html, setAttribute } from "../elements.js";
import { Chooser } from "./choosing.js";
import { Connection } from "./connection.js";
import { Felt } from "./felt.js";
import { Hand } from "./hand.js";
import { Hints, hintWords } from "./hints.js";
import { Logs } from "./logs.js";
import { Narrator } from "./narrator.js";
import { Pacer } from "./pacing.js";
import { callPanel, closedPanel, endingPanel, markCalls, summaryPanel, waitingPanel } from "./panels.js";
import { redraw } from "./parts.js";
import { preferences } from "./preferences.js";
import { Prompt, promptFor } from "./prompt.js";
import { Sheets } from "./sheets.js";
import { Teacher } from "./teaching.js";

const OFFLINE = "No connection. Trying again…";
// A screen reader is told once, when this many seconds are left.
const WARNING_SECONDS = 10;
const DRUMMING_MS = 400;

class LiveTable {
  #root;
  #connection;
  #sheets;
  #openers;
  #state = null;
  #position = null;
  #deadline = null;
  #ticker;
  #online = true;
  #closed = null;
  #problem = null;
  #busy = false;
  #phase = null;
  #hurriedAt = -Infinity;
  #pageTitle = document.title;
  #pacer = new Pacer(() => this.#draw());
  #chooser = new Chooser();
  #teacher = new Teacher();
  #felt = new Felt();
  #prompt = new Prompt();
  #narrator = new Narrator();
  #logs = new Logs();
  #hints = new Hints(() => this.#ask("hint/"));
  #press = (move, event) => this.#onPress(move, event);
  #choose = (move) => {
    this.#chooser.choose(move);
    this.#draw();
  };
  #hand = new Hand(this.#press, this.#choose);
  #place = html("p", { class: "pl-place" });
  #panel = html("div", { class: "pl-panel" });
  #banner = html("p", { class: "pl-banner", role: "alert" });
  #warning = html("p", { class: "cb-unseen", role: "alert" });

  constructor(root) {
    this.#root = root;
    this.#sheets = new Sheets(
      root.dataset.leaveUrl,
      () => this.#draw(),
      () => this.#leave(),
    );
    this.#openers = ["Last trick", "Scores"].map((name) => this.#sheets.opener(name));
    this.#felt.element.addEventListener("click", () => this.#onCloth());
    this.#prompt.extras.append(this.#hints.button);
    const bar = html("div", { class: "pl-bar" }, this.#place, this.#openers, this.#sheets.opener("Menu"));
    const scene = html("div", { class: "pl-scene" }, this.#felt.element, this.#panel, this.#banner);
    const stage = html("div", { class: "pl-stage" }, bar, scene, this.#prompt.element, this.#hand.element);
    fill(root, stage, this.#logs.element, this.#sheets.element, this.#narrator.element, this.#warning);
    root.addEventListener("keydown", (event) => {
      // A key that is held down must not choose a card and then play it.
      if (event.repeat && event.key === "Enter") event.preventDefault();
      if (event.key === "Escape") this.#choose(null);
    });
    // Closing a sheet puts the focus back on its button, which is far from the cards.
    this.#sheets.element.addEventListener("close", () => this.#moveFocus(this.#phase));
    this.#connection = new Connection(root.dataset, this);
    this.#connection.refresh();
    this.#draw();
  }

  onState(state) {
    if (state.status === "finished" && this.#state?.status === "playing") preferences.set("tips", false);
    if (state.turn !== this.#state?.turn) this.#problem = null;
    if (state.status === "abandoned") this.#closed = state.notice || "Nobody played for a long time.";
    this.#state = state;
    this.#deadline = state.clock && performance.now() + state.clock.seconds_left * 1000;
    if (state.view) this.#pacer.follow(state);
    this.#draw();
  }

  onNetwork(works) {
    if (works === this.#online) return;
    this.#online = works;
    this.#draw();
  }

  onGone(message) {
    this.#closed = message;
    this.#draw();
  }

  #onCloth() {
    if (this.#position?.mine) this.#choose(null);
    else if (!this.#position?.ends) {
      this.#hurriedAt = performance.now();
      this.#pacer.hurry();
    }
  }

  #onPress(move, event) {
    if (!this.#position.mine) return;
    // The calls can appear under a finger that is still tapping to hurry the others.
    if (typeof move === "number" && performance.now() - this.#hurriedAt < DRUMMING_MS) {
      this.#hurriedAt = performance.now();
      return;
    }
    if (this.#chooser.press(move, event)) return this.#play(move);
    if (this.#chooser.refused) this.#hand.shake(move);
    this.#draw();
  }

  async #play(chosen) {
    const move = { turn: this.#state.turn, [typeof chosen === "number" ? "call" : "card"]: chosen };
    this.#pacer.pending = move;
    this.#problem = null;
    this.#draw();
    const refusal = await this.#connection.send(move);
    if (this.#pacer.pending === move && refusal !== null) {
      [this.#pacer.pending, this.#problem] = [null, refusal];
      this.#draw();
    }
  }

  async #ask(path) {
    if (this.#busy) return;
    this.#busy = true;
    const answer = await this.#connection.post(path);
    this.#busy = false;
    this.#problem = answer && !answer.ok ? answer.message : null;
    if (answer?.ok && answer.body.url) return location.assign(answer.body.url);
    if (path === "hint/" && answer?.ok) this.#hints.accept(answer.body);
    this.#draw();
    // The button has gone, and had the focus.
    if (path === "hint/" && answer?.ok) this.#moveFocus(this.#phase);
  }

  async #leave() {
    const answer = await this.#connection.post("leave/");
    if (answer?.ok) return location.assign(this.#root.dataset.leaveUrl);
    this.#problem = answer?.message ?? null;
    this.#sheets.element.close();
    this.#draw();
  }

  #draw() {
    const state = this.#state;
    const position = state?.view && this.#closed === null ? this.#pacer.position() : null;
    const phase = this.#phaseOf(position);
    this.#position = position;
    setAttribute(this.#root, "data-state", phase);
    for (const opener of this.#openers) opener.hidden = !position;
    const banner = this.#online ? this.#problem : OFFLINE;
    redraw(this.#banner, banner, () => banner);
    if (position) this.#drawPlay(state, position);
    else this.#prompt.draw({});
    this.#drawPlace(state, position);
    this.#drawPanel(state, position, phase);
    this.#logs.draw(state?.logs ?? []);
    if (position || phase !== "closed") this.#sheets.draw(state, position);
    this.#drawClock();
    document.title = (position?.mine ? "Your turn · " : "") + this.#pageTitle;
    if (phase !== this.#phase) this.#moveFocus(phase);
    this.#phase = phase;
  }

  #phaseOf(position) {
    if (this.#closed !== null) return "closed";
    if (!position) return this.#state ? "waiting" : "loading";
    if (position.ends) return "summary";
    if (position.mine) return position.calling ? "call" : "card";
    return position.settled && this.#state.view.result ? "finished" : "watching";
  }

  #drawPlay(state, position) {
    const { legal, forbidden } = state.view;
    this.#chooser.offer(state.turn, position.mine ? legal : []);
    this.#felt.draw(state, position, (card) => this.#hand.boxOf(card));
    const cardDue = position.mine && !position.calling;
    const hint = this.#hints.current(state, position);
    this.#hints.draw(state, position);
    this.#hand.draw(position, cardDue ? legal : [], forbidden, cardDue ? this.#chooser.chosen : null, hint);
    const actions = {
      play: (move) => this.#play(move),
      next: () => this.#pacer.hurry(),
      back: () => this.#ask("back/"),
    };
    const prompt = promptFor(state, position, this.#chooser, actions);
    this.#prompt.draw(hint && !prompt.label && prompt.tone === "turn" ? { ...prompt, words: hintWords(hint) } : prompt);
    this.#narrator.draw(state, position);
  }

  #drawPlace(state, position) {
    const round = position ? `Round ${position.deal.round} of ${state.view.rules.rounds}` : "Call Break";
    const trick =
      position &&
      (position.calling || position.ends === "redealt" ? "Calls" : `Trick ${Math.min(position.tricks + 1, 13)} of 13`);
    redraw(this.#place, [round, trick], () => [html("b", {}, round), " ", trick]);
  }

  #drawPanel(state, position, phase) {
    const { leaveUrl } = this.#root.dataset;
    const tip = position && this.#teacher.tip(state, position);
    const [key, children] = {
      loading: () => [null, () => html("p", {}, "Taking your seat…")],
      closed: () => [null, () => closedPanel(this.#closed, leaveUrl)],
      waiting: () => [state, () => waitingPanel(state, () => this.#ask("start/"))],
      call: () => [[state.turn, tip], () => callPanel(state.view.legal, tip, this.#press, this.#choose)],
      card: () => [tip, () => tip && html("p", { class: "pl-tip", role: "note" }, tip)],
      watching: () => [null, () => null],
      summary: () => [position.deal.first_turn, () => summaryPanel(state, position, tip)],
      finished: () => [state.ending, () => endingPanel(state, (path) => this.#ask(path), leaveUrl)],
    }[phase]();
    redraw(this.#panel, [phase, key], children);
    markCalls(this.#panel, this.#chooser.chosen, position && this.#hints.current(state, position));
  }

  #drawClock() {
    clearTimeout(this.#ticker);
    const running = this.#deadline && this.#position?.settled;
    const seconds = running ? Math.max(Math.ceil((this.#deadline - performance.now()) / 1000), 0) : null;
    this.#felt.showClock(this.#position?.toMove, seconds);
    const urgent = running && this.#position.mine && seconds <= WARNING_SECONDS;
    setAttribute(this.#prompt.element, "data-seconds", running && this.#position.mine ? `${seconds} s` : null);
    setAttribute(this.#root, "data-urgent", urgent || null);
    redraw(this.#warning, urgent, () => urgent && "Your time is nearly up. Then the stand-in plays for you.");
    if (seconds) this.#ticker = setTimeout(() => this.#drawClock(), 250);
  }

  /** To where the next key is needed, unless the person is reading something else. */
  #moveFocus(phase) {
    if (this.#sheets.element.open || document.activeElement.closest(".pl-logs")) return;
    if (phase === "card") this.#hand.focus();
    else if (phase === "summary") this.#prompt.focus();
    else this.#panel.querySelector(phase === "call" ? "[data-move]" : "h2")?.focus({ preventScroll: true });
  }
}

for (const root of document.querySelectorAll("[data-table]")) new LiveTable(root);
