// Saves a draft as it is typed. It knows nothing of the page.

import { newKey } from "./requests.js";

const SAVE_MS = 1000;
const MOST_RETRY_MS = 15_000;
// These wait for their person to choose.
const STUCK = ["conflict", "gone"];

function same(files, others) {
  const names = Object.keys(files);
  return names.length === Object.keys(others).length && names.every((name) => files[name] === others[name]);
}

export class Saver {
  /** @type {"untouched" | "saved" | "saving" | "visitor" | "offline" | "signed_out" | "refused" | "conflict" | "gone"} */
  state;
  /** The site's words, in the state "refused". */
  refusal = "";
  /** The site's draft, in the state "conflict". */
  theirs = null;
  /** Whether the browser has a copy of what is not saved. */
  isKept = true;
  /** The files of `draft.revision`, or null if they are not known. */
  #saved;
  /** What `describe` was told, and is still to be sent. */
  #details = {};
  /** A request that may have been carried out. It is sent again, unchanged, until that is known. */
  #sent = null;
  #retryMs = SAVE_MS;
  #timer = null;
  #saving = null;

  /**
   * @param {object} draft As the API gives it. Its `id` is null until it is first saved.
   * @param {object} page
   * @param {any} page.site Its `create`, `change` and `read` throw a Refusal. Null for a visitor
   * @param {(copy: object | null) => boolean} page.keep
   * @param {() => void} page.onState
   * @param {(files: object) => void} page.onFiles Shows files that did not come from `edit`
   */
  constructor(draft, page) {
    this.draft = /** @type {any} */ ({ ...draft });
    this.page = page;
    this.#saved = this.draft.files;
    this.state = this.draft.id ? "saved" : "untouched";
  }

  get isUnsaved() {
    const changed = !this.#saved || !same(this.draft.files, this.#saved);
    return changed || Boolean(this.#sent) || Object.keys(this.#details).length > 0;
  }

  edit(files) {
    this.draft.files = files;
    this.#changed();
  }

  describe(details) {
    Object.assign(this.draft, details);
    this.#details = { ...this.#details, ...details };
    this.#changed();
  }

  /** For details that the site has already. */
  note(details) {
    Object.assign(this.draft, details);
    this.#enter(this.state);
  }

  /** Goes on from a copy that `keep` was given, on an earlier page. */
  resume({ draft, details, sent }) {
    [this.draft, this.#details, this.#sent, this.#saved] = [draft, details, sent, null];
    this.page.onFiles(draft.files);
    this.#changed();
  }

  keep() {
    this.isKept = this.page.keep(
      this.isUnsaved ? { draft: this.draft, details: this.#details, sent: this.#sent } : null,
    );
  }

  /** Whether the site then has all of it. It saves a starter that nobody has changed, too. */
  async saveNow() {
    if (!this.draft.id) this.#saved = null;
    while (this.isUnsaved) if (!(await this.#save())) return false;
    return true;
  }

  /** Takes up what was saved elsewhere, if that loses nothing here. */
  async catchUp() {
    const { id } = this.draft;
    if (!id || !this.page.site || this.isUnsaved) return;
    const theirs = await this.page.site.read(id).catch(() => null);
    if (id === this.draft.id && theirs?.revision > this.draft.revision && !this.isUnsaved) this.takeTheirs(theirs);
  }

  takeTheirs(theirs = this.theirs) {
    [this.draft, this.#saved, this.#details] = [{ ...theirs }, theirs.files, {}];
    this.page.onFiles(theirs.files);
    this.#enter("saved");
  }

  /** Writes over the revision that its person was told of, and no later one. */
  keepMine() {
    [this.draft.revision, this.#saved] = [this.theirs.revision, null];
    this.#enter("saving");
    return this.saveNow();
  }

  saveAsNew() {
    [this.draft.id, this.#saved, this.#sent] = [null, null, null];
    this.#enter("saving");
    return this.saveNow();
  }

  /** Nothing more is saved or kept. */
  abandon() {
    this.page.keep(null);
    this.page = { ...this.page, site: null, keep: () => true };
  }

  #changed() {
    const isCalm = ["untouched", "saved"].includes(this.state) && this.isUnsaved;
    this.#enter(isCalm ? (this.page.site ? "saving" : "visitor") : this.state);
    this.#saveIn(SAVE_MS);
  }

  #enter(state) {
    this.state = state;
    this.keep();
    this.page.onState();
  }

  #saveIn(ms) {
    this.#timer ??= setTimeout(() => this.#save(), ms);
  }

  /** One request at a time, so that an old one cannot overtake a new one. */
  #save() {
    clearTimeout(this.#timer);
    this.#timer = null;
    if (!this.page.site || STUCK.includes(this.state)) return false;
    this.#saving ??= this.#attempt().finally(() => (this.#saving = null));
    return this.#saving;
  }

  async #attempt() {
    try {
      if (this.isUnsaved) await this.#send();
    } catch (error) {
      await this.#failed(error);
      return false;
    }
    this.#retryMs = SAVE_MS;
    if (this.isUnsaved) this.#saveIn(SAVE_MS);
    this.#enter(this.isUnsaved ? "saving" : this.draft.id ? "saved" : "untouched");
    return true;
  }

  async #send() {
    const { id, revision, files, name, bot, season } = this.draft;
    const body = id ? { files, revision, ...this.#details } : { files, name, bot, season };
    this.#sent ??= { key: newKey(), body };
    this.keep();
    const sent = this.#sent;
    const answer = await (id ? this.page.site.change(id, sent.body) : this.page.site.create(sent.body, sent.key));
    Object.assign(this.draft, { id: answer.id, revision: answer.revision });
    const unsent = Object.entries(this.#details).filter(([field, value]) => sent.body[field] !== value);
    [this.#saved, this.#details, this.#sent] = [sent.body.files, Object.fromEntries(unsent), null];
  }

  async #failed(error) {
    const isStale = error.status === 409 && this.draft.id;
    if (isStale) {
      try {
        this.theirs = await this.page.site.read(this.draft.id);
      } catch (next) {
        return this.#failed(next);
      }
    }
    this.refusal = error.message;
    if (isStale || error.status === 404) {
      [this.#sent, this.#saved] = [null, null];
      return this.#enter(isStale ? "conflict" : "gone");
    }
    // The same text would be refused again, but what has been typed since may be taken.
    const refused = this.#sent?.body.files;
    if ([400, 413, 429].includes(error.status)) this.#sent = null;
    if (error.status !== 400 || refused !== this.draft.files) this.#saveIn(this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, MOST_RETRY_MS);
    this.#enter(error.isOutage ? "offline" : error.status === 401 ? "signed_out" : "refused");
  }
}
