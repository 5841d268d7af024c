// Keeps the table's state fresh, and gets each request through. `table/wire.py` has the format.

import { isAlone } from "./parts.js";

const POLL_MS = 1000;
const SLOW_POLL_MS = 10_000;
const SLOWEST_POLL_MS = 60_000;
const PATIENCE_MS = 10_000;
const LONGEST_RETRY_MS = 5000;
const GONE = [401, 403, 404, 410];

export class Connection {
  #settings;
  #listener;
  #state = null;
  #stream = null;
  #timer;
  #failures = 0;
  #looking = false;
  #stale = false;
  #ended = false;
  #posts = 0;
  #heardMark = null;
  #changedAt = 0;
  #endWait = () => {};

  /** The listener has `onState(state)`, `onNetwork(works)` and `onGone(message)`. */
  constructor(settings, listener) {
    this.#settings = settings;
    this.#listener = listener;
    const wake = () => {
      this.#listen();
      this.#endWait();
      if (!document.hidden) this.refresh();
    };
    document.addEventListener("visibilitychange", wake);
    addEventListener("online", wake);
    addEventListener("pageshow", (event) => event.persisted && wake());
  }

  async refresh() {
    this.#stale = true;
    if (this.#looking || this.#ended) return;
    this.#looking = true;
    while (this.#stale && !this.#ended) {
      this.#stale = false;
      const answer = await this.#request("");
      if (answer?.ok) this.#accept(answer.body);
      else if (GONE.includes(answer?.status)) this.#giveUp(answer.message);
    }
    this.#looking = false;
    this.#listen();
    this.#plan();
  }

  /** One try. Gives {ok, status, body, message}, or null if the server could not be reached. */
  async post(path, body = {}) {
    this.#posts += 1;
    const answer = await this.#request(path, body);
    this.#posts -= 1;
    if (answer?.ok && "view" in answer.body) this.#accept(answer.body);
    else this.refresh();
    this.#catchUp();
    this.#plan();
    return answer;
  }

  /** A move names its turn, so it counts once however often it is sent. Null unless refused. */
  async send(move) {
    while (this.#state.turn === move.turn && this.#state.status === "playing" && !this.#ended) {
      const answer = await this.post("moves/", move);
      if (answer?.ok) break;
      if (answer?.status === 409) return "";
      if (answer && answer.status < 500 && answer.status !== 429) return answer.message;
      await new Promise((resolve) => {
        this.#endWait = resolve;
        setTimeout(resolve, Math.max(this.#retryMs(), POLL_MS));
      });
    }
    return null;
  }

  async #request(path, body) {
    const { url, seatKey, csrfToken } = this.#settings;
    const headers = { Accept: "application/json", "X-Seat-Key": seatKey };
    if (body) headers["Content-Type"] = "application/json";
    if (body && csrfToken) headers["X-CSRFToken"] = csrfToken;
    let answer = null;
    try {
      const response = await fetch(url + path, {
        method: body ? "POST" : "GET",
        body: body && JSON.stringify(body),
        headers,
        cache: "no-store",
        signal: AbortSignal.timeout(PATIENCE_MS),
      });
      const { ok, status } = response;
      // An error may come from a proxy, as a page.
      const parsed = await (ok && status !== 204 ? response.json() : response.json().catch(() => ({})));
      const message = parsed.detail ?? `The server answered with error ${status}.`;
      answer = { ok, status, body: parsed, message };
    } catch {
      // No network, no answer in time, or half an answer. All are tried again.
    }
    const works = answer !== null && answer.status < 500;
    this.#failures = works && answer.status !== 429 ? 0 : this.#failures + 1;
    this.#listener.onNetwork(works);
    return answer;
  }

  /** The event for a move often comes before its answer, which then makes it old news. */
  #catchUp() {
    if (this.#posts || this.#heardMark === null) return;
    if (this.#heardMark !== this.#state?.mark) this.refresh();
    this.#heardMark = null;
  }

  #accept(state) {
    // Answers can overtake each other.
    if (Number(state.mark) < Number(this.#state?.mark)) return;
    if (this.#state && state.turn < this.#state.turn && state.status !== "abandoned") return;
    if (state.turn !== this.#state?.turn || state.mark !== this.#state.mark) this.#changedAt = performance.now();
    this.#state = state;
    this.#listener.onState(state);
  }

  #giveUp(message) {
    this.#ended = true;
    this.#listener.onGone(message);
  }

  #resting() {
    return this.#ended || document.hidden || this.#state?.status === "abandoned";
  }

  /** A hidden tab gives up its stream, since a browser allows a site only six connections. */
  #listen() {
    if (this.#resting() || this.#stream?.readyState === EventSource.CLOSED) {
      this.#stream?.close();
      this.#stream = null;
    } else if (!this.#stream && this.#settings.eventsUrl) {
      this.#stream = new EventSource(this.#settings.eventsUrl);
      this.#stream.onmessage = ({ data }) => {
        this.#heardMark = data;
        this.#catchUp();
      };
      this.#stream.onerror = () => this.#plan();
    }
  }

  #retryMs() {
    return Math.min(250 * 2 ** this.#failures, LONGEST_RETRY_MS);
  }

  #plan() {
    clearTimeout(this.#timer);
    const state = this.#state;
    // Nothing can happen until this person moves. A move in another tab comes as an event, or a 409.
    const keepsAllWaiting = state?.request && isAlone(state);
    if (this.#resting() || ((state?.status === "finished" || keepsAllWaiting) && !this.#failures)) return;
    const told = this.#stream?.readyState === EventSource.OPEN;
    const slowly = Math.min(Math.max((performance.now() - this.#changedAt) / 4, SLOW_POLL_MS), SLOWEST_POLL_MS);
    let wait = told || state?.request ? slowly : POLL_MS;
    if (state?.clock) wait = Math.min(wait, Math.max(state.clock.seconds_left, 0) * 1000 + POLL_MS);
    this.#timer = setTimeout(() => this.refresh(), this.#failures ? this.#retryMs() : wait);
  }
}
