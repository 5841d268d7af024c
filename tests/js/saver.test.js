import assert from "node:assert/strict";
import { test } from "node:test";
import { copyToResume } from "../../platform/callbreak_platform/pages/static/write/copies.js";
import { Refusal } from "../../platform/callbreak_platform/pages/static/write/requests.js";
import { Saver } from "../../platform/callbreak_platform/pages/static/write/saver.js";
import { stopTime } from "./clock.js";

const text = (words) => ({ "bot.py": words });

/** As the API behaves. `fails` refuses requests, and `losesAnswers` carries them out unheard. */
function fakeSite() {
  const made = new Map();
  const site = { drafts: [{ id: 1, revision: 1, files: text("start") }], writes: 0, fails: null, losesAnswers: false };
  const find = (id) => {
    if (site.fails !== null) throw new Refusal(site.fails, "No.");
    if (id && !site.drafts[id - 1]) throw new Refusal(404);
    return site.drafts[id - 1];
  };
  const answer = (draft) => {
    if (site.losesAnswers) throw new Refusal(0);
    return { ...draft };
  };
  site.read = async (id) => ({ ...find(id) });
  site.change = async (id, { files, revision, ...details }) => {
    site.writes += 1;
    const draft = find(id);
    if (files["bot.py"] !== draft.files["bot.py"]) {
      if (revision !== draft.revision) throw new Refusal(409);
      Object.assign(draft, { files, revision: revision + 1 });
    }
    return answer(Object.assign(draft, details));
  };
  site.create = async ({ files }, key) => {
    find(null);
    if (!made.has(key)) made.set(key, site.drafts.push({ id: site.drafts.length + 1, revision: 1, files }));
    return answer(site.drafts[made.get(key) - 1]);
  };
  site.texts = () => site.drafts.map((draft) => draft?.files["bot.py"]);
  return site;
}

function openTab(site, draft = site.drafts[0]) {
  const tab = { copy: null, shown: null };
  const keep = (copy) => {
    tab.copy = JSON.parse(JSON.stringify(copy));
    return true;
  };
  tab.saver = new Saver(draft, { site, keep, onState() {}, onFiles: (files) => (tab.shown = files["bot.py"]) });
  tab.type = (words) => tab.saver.edit(text(words));
  return tab;
}

const STARTER = { id: null, files: text("starter") };

test("typing is saved about once a second, and then the browser keeps no copy", async (context) => {
  const [pass, site] = [stopTime(context), fakeSite()];
  const tab = openTab(site);
  for (let letters = 1; letters <= 30; letters += 1) {
    tab.type("x".repeat(letters));
    assert.equal(tab.copy.draft.files["bot.py"].length, letters);
    await pass(100);
  }
  await pass(1000);
  assert.deepEqual([site.texts(), site.writes, tab.saver.state, tab.copy], [["x".repeat(30)], 3, "saved", null]);
});

for (const [status, state] of [
  [0, "offline"],
  [503, "offline"],
  [401, "signed_out"],
  [429, "refused"],
]) {
  test(`after status ${status} the text is kept, and is saved when the site takes it again`, async (context) => {
    const [pass, site] = [stopTime(context), fakeSite()];
    const tab = openTab(site);
    site.fails = status;
    tab.type("one");
    await pass(60_000);
    tab.type("two");
    assert.deepEqual([tab.saver.state, tab.copy.draft.files], [state, text("two")]);
    assert.ok(site.writes < 10);
    site.fails = null;
    await pass(20_000);
    assert.deepEqual([site.texts(), tab.saver.state], [["two"], "saved"]);
  });
}

test("text that is refused is not sent again until it changes", async (context) => {
  const [pass, site] = [stopTime(context), fakeSite()];
  const tab = openTab(site);
  site.fails = 400;
  tab.type("too large");
  await pass(60_000);
  assert.deepEqual([site.writes, tab.saver.state, await tab.saver.saveNow()], [1, "refused", false]);
  site.fails = null;
  tab.type("small");
  await pass(1000);
  assert.deepEqual(site.texts(), ["small"]);
});

for (const [draft, texts] of [
  [undefined, ["two"]],
  [STARTER, ["start", "two"]],
]) {
  test(`a lost answer and a reload make no conflict and no second draft: ${texts}`, async (context) => {
    const [pass, site] = [stopTime(context), fakeSite()];
    const tab = openTab(site, draft);
    site.losesAnswers = true;
    tab.type("one");
    await pass(1000);
    tab.type("two");
    const { copy } = tab;
    tab.saver.abandon();
    site.losesAnswers = false;
    const reloaded = openTab(site, draft);
    reloaded.saver.resume(copy);
    await pass(3000);
    assert.deepEqual([reloaded.shown, site.texts(), reloaded.saver.state], ["two", texts, "saved"]);
  });
}

for (const [choice, texts, shown] of [
  ["takeTheirs", ["first"], "first"],
  ["keepMine", ["second, and more"], null],
  ["saveAsNew", ["first", "second, and more"], null],
]) {
  test(`two tabs never overwrite each other until someone chooses ${choice}`, async (context) => {
    const [pass, site] = [stopTime(context), fakeSite()];
    const [first, second] = [openTab(site), openTab(site)];
    first.type("first");
    second.type("second");
    await pass(1000);
    second.type("second, and more");
    await second.saver.catchUp();
    await pass(60_000);
    assert.deepEqual([site.texts(), second.saver.state, await second.saver.saveNow()], [["first"], "conflict", false]);
    await second.saver[choice]();
    assert.deepEqual([site.texts(), second.shown, second.saver.state, second.copy], [texts, shown, "saved", null]);
  });
}

test("keeping mine does not overwrite what was saved after the question", async (context) => {
  const [pass, site] = [stopTime(context), fakeSite()];
  const [first, second] = [openTab(site), openTab(site)];
  first.type("first");
  second.type("second");
  await pass(1000);
  first.type("first again");
  await pass(1000);
  assert.deepEqual([await second.saver.keepMine(), site.texts()], [false, ["first again"]]);
});

test("a tab with nothing unsaved takes up what another has saved", async (context) => {
  const [pass, site] = [stopTime(context), fakeSite()];
  const [first, second] = [openTab(site), openTab(site)];
  first.type("first");
  await pass(1000);
  await second.saver.catchUp();
  second.type("both");
  await pass(1000);
  assert.deepEqual([second.shown, site.texts()], ["first", ["both"]]);
});

test("a draft that has been deleted can be saved as a new one", async (context) => {
  const [pass, site] = [stopTime(context), fakeSite()];
  const tab = openTab(site);
  site.drafts[0] = undefined;
  tab.type("mine");
  await pass(1000);
  assert.equal(tab.saver.state, "gone");
  await tab.saver.saveAsNew();
  assert.deepEqual(site.texts(), [undefined, "mine"]);
});

test("a starter is stored only when it is changed or needed, and a visitor's only in the browser", async (context) => {
  const [pass, site] = [stopTime(context), fakeSite()];
  const [member, visitor] = [openTab(site, STARTER), openTab(null, STARTER)];
  visitor.type("visitor's");
  await pass(5000);
  assert.deepEqual([site.texts(), visitor.saver.state], [["start"], "visitor"]);
  await member.saver.saveNow();
  openTab(site, STARTER).saver.resume(visitor.copy);
  await pass(1000);
  assert.deepEqual(site.texts(), ["start", "starter", "visitor's"]);
});

test("a page goes on only with a copy of its own person, or a visitor's, of what it was asked to open", () => {
  const copy = (owner, id, place = "") => ({ owner, place, draft: { id } });
  const resumes = (one, page) => copyToResume([one], { owner: 7, drafts: [1, 2], place: "", id: 1, ...page }) === one;
  assert.ok(resumes(copy(7, 1), { place: "draft=1" }));
  assert.ok(resumes(copy(null, null, "language=go"), { place: "language=go", id: null }));
  assert.ok(resumes(copy(7, 99), {}));
  assert.ok(!resumes(copy(8, 1), {}));
  assert.ok(!resumes(copy(7, 1), { owner: null }));
  assert.ok(!resumes(copy(7, 2), { place: "draft=1" }));
  assert.ok(!resumes(copy(null, null, "language=go"), { place: "language=c", id: null }));
});
