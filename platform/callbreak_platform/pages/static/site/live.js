// The element #live fetches itself again through htmx. This keeps that out of the reader's way.

import { listen } from "../viewer/listening.js";

const FOCUSABLE = "a, button, input, select, summary, [tabindex]";
// While the stream is open, polling is only for small news, such as how many sets have ended.
const QUIET_MS = 8000;
const live = () => document.getElementById("live");
const news = () => document.querySelector("[data-announce]")?.textContent.replace(/\s+/g, " ").trim();

let lastAnswer;
let pressing = false;
let before;
// The latest mark from the stream, and the one that was known at the latest fetch.
let heard, fetchedAfter;

addEventListener("pointerdown", () => (pressing = true));
for (const end of ["pointerup", "pointercancel", "blur", "contextmenu"]) {
  addEventListener(end, () => (pressing = false));
}

function isChanged(field) {
  if (field.options) return field.selectedIndex > 0;
  return field.value !== field.defaultValue;
}

/** Whether a swap would take away a click, a selection, or something typed. */
function readerIsBusy() {
  const selection = getSelection();
  const fields = [...live().querySelectorAll("input:not([type=hidden]), select")];
  return (
    pressing ||
    (!selection.isCollapsed && selection.containsNode(live(), true)) ||
    fields.some((field) => field === document.activeElement || isChanged(field))
  );
}

/** The same for an element before a swap and after it. */
function identity(element) {
  const target = element.getAttribute("href") ?? element.form?.getAttribute("action");
  return [element.tagName, target ?? element.className, element.matches("button") && element.textContent].join();
}

/** @returns {any[]} */
const alike = (wanted) => [...document.querySelectorAll(FOCUSABLE)].filter((one) => identity(one) === wanted);

function notePlace() {
  const focused = identity(document.activeElement);
  const boxes = [...live().querySelectorAll("[tabindex]")];
  return {
    focused,
    nth: alike(focused).indexOf(document.activeElement),
    open: [...live().querySelectorAll("details[open]")].map(({ id }) => id),
    scrolls: boxes.map(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]),
    news: news(),
    preserved: [...live().querySelectorAll("[hx-preserve]")],
  };
}

/** An element that is moved starts its entrance again. */
function skipEntrance(element) {
  for (const each of element.getAnimations({ subtree: true })) if (each instanceof CSSAnimation) each.cancel();
}

function restorePlace({ focused, nth, open, scrolls, news: oldNews, preserved }) {
  preserved.forEach(skipEntrance);
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  const boxes = live().querySelectorAll("[tabindex]");
  for (const [at, box] of boxes.entries()) box.scrollTo(...(scrolls[at] ?? [0, 0]));
  if (document.activeElement === document.body) alike(focused)[nth]?.focus({ preventScroll: true });
  if (news() !== oldNews) document.getElementById("announcer").textContent = news() ?? "";
}

const fetchAgain = () => live()?.dispatchEvent(new Event("refresh"));
/** Whether the site has told of a change that the page does not show yet. */
const isBehind = () => updates.isStreaming() && heard !== undefined && heard !== live().dataset.mark;

function onEvent(mark) {
  heard = mark;
  if (isBehind()) fetchAgain();
}

function pollMs(streaming) {
  const wait = 1000 * Number(live()?.dataset.seconds);
  if (!wait) return null;
  return streaming && !isBehind() ? Math.max(wait, QUIET_MS) : wait;
}

const updates = listen({ eventsUrl: () => live()?.dataset.events, onEvent, poll: fetchAgain, pollMs });
updates.plan();

document.addEventListener("htmx:configRequest", (/** @type {any} */ { detail }) => {
  if (detail.elt !== live()) return;
  fetchedAfter = heard;
  updates.plan();
  if (heard && updates.isStreaming()) detail.headers["After-Change"] = heard;
  // What is the same for all comes from the copy that strangers get, with no work for the site.
  if ("public" in live().dataset) detail.headers["Public-Copy"] = "1";
});

function markOwnRows() {
  const { team } = document.body.dataset;
  for (const row of live().querySelectorAll(`tr[data-team="${team}"]`)) row.classList.add("own");
}

document.addEventListener("htmx:beforeSwap", (/** @type {any} */ { detail }) => {
  const { xhr, target, requestConfig } = detail;
  // Each answer has a CSRF token of its own, which is no news.
  const answer = xhr.responseText.replaceAll(/name="csrfmiddlewaretoken" value="\w+"/g, "");
  // Neither an error page nor the sign-in page has the element. A form that met a limit has, with the reason.
  const usable = [200, 429].includes(xhr.status) && answer.includes('id="live"');
  const unwanted = () => requestConfig.verb === "get" && (answer === lastAnswer || readerIsBusy());
  detail.shouldSwap = usable && target.isConnected && !unwanted();
  if (!detail.shouldSwap) return;
  lastAnswer = answer;
  before = notePlace();
});

document.addEventListener("htmx:afterSwap", () => {
  restorePlace(before);
  markOwnRows();
  updates.plan();
  document.dispatchEvent(new Event("mount-viewers"));
});

// A change that came during a fetch was told to an element that has now been replaced.
document.addEventListener("htmx:afterSettle", () => {
  if (isBehind() && heard !== fetchedAfter) fetchAgain();
});
