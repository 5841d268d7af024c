// The element #live fetches itself again through htmx. This keeps that out of the reader's way.

const FOCUSABLE = "a, button, input, select, summary, [tabindex]";
// While the stream is open, polling is only for small news, such as how many sets have ended.
const QUIET_MS = 8000;
const live = () => document.getElementById("live");
const isPoll = ({ detail }) => detail.requestConfig.verb === "get";
const news = () => document.querySelector("[data-announce]")?.innerText;

let lastAnswer;
let pressing = false;
let before;
let stream;
// The latest mark from the stream, and the one that was known at the latest fetch.
let heard;
let fetchedAfter;
let fetchedAt = 0;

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

function alike(wanted) {
  return [...document.querySelectorAll(FOCUSABLE)].filter((one) => identity(one) === wanted);
}

function notePlace() {
  const focused = identity(document.activeElement);
  const boxes = [...live().querySelectorAll("[tabindex]")];
  return {
    focused,
    nth: alike(focused).indexOf(document.activeElement),
    open: [...live().querySelectorAll("details[open]")].map(({ id }) => id),
    scrolls: boxes.map(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]),
    news: news(),
  };
}

function restorePlace({ focused, nth, open, scrolls, news: oldNews }) {
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  live()
    .querySelectorAll("[tabindex]")
    .forEach((box, at) => box.scrollTo(...(scrolls[at] ?? [0, 0])));
  if (document.activeElement === document.body) alike(focused)[nth]?.focus({ preventScroll: true });
  if (news() !== oldNews) document.getElementById("announcer").textContent = news() ?? "";
}

/** Whether the site has told of a change that the page does not show yet. */
const isBehind = () => heard !== undefined && heard !== live().dataset.mark;

/** Only a page in sight listens, because a browser opens few connections to one site. */
function listen() {
  const address = document.hidden ? undefined : live()?.dataset.events;
  if (!address) {
    stream?.close();
    stream = heard = undefined;
  } else if (!stream) {
    stream = new EventSource(address);
    stream.onerror = () => (heard = undefined);
    stream.onmessage = ({ data }) => {
      heard = data;
      if (isBehind()) htmx.trigger(live(), "changed-on-site");
    };
  }
}

listen();
document.addEventListener("visibilitychange", listen);

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.elt !== live()) return;
  if (heard) detail.headers["After-Change"] = heard;
  // What is the same for all comes from the copy that strangers get, with no work for the site.
  if ("public" in live().dataset) detail.headers["Public-Copy"] = "1";
});

document.addEventListener("htmx:beforeRequest", (event) => {
  if (!isPoll(event)) return;
  const noNeed = heard && !isBehind() && Date.now() - fetchedAt < QUIET_MS;
  if (document.hidden || noNeed) event.preventDefault();
  else [fetchedAt, fetchedAfter] = [Date.now(), heard];
});

function markOwnRows() {
  const { team } = document.body.dataset;
  for (const row of live().querySelectorAll(`tr[data-team="${team}"]`)) row.classList.add("own");
}

document.addEventListener("htmx:beforeSwap", (event) => {
  const { xhr } = event.detail;
  // Each answer has a CSRF token of its own, which is no news.
  const answer = xhr.responseText.replaceAll(/name="csrfmiddlewaretoken" value="\w+"/g, "");
  // Neither an error page nor the sign-in page has the element.
  const usable = xhr.status === 200 && answer.includes('id="live"');
  if (!usable || !event.detail.target.isConnected || (isPoll(event) && (answer === lastAnswer || readerIsBusy()))) {
    event.detail.shouldSwap = false;
    return;
  }
  lastAnswer = answer;
  before = notePlace();
});

document.addEventListener("htmx:afterSwap", () => {
  restorePlace(before);
  markOwnRows();
  listen();
  document.dispatchEvent(new Event("mount-viewers"));
});

// A change that came during a fetch was told to an element that has now been replaced.
document.addEventListener("htmx:afterSettle", () => {
  if (isBehind() && heard !== fetchedAfter) htmx.trigger(live(), "changed-on-site");
});
