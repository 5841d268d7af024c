// The element #live fetches itself again through htmx. This keeps that out of the reader's way.

const FOCUSABLE = "a, button, input, select, summary, [tabindex]";
const live = () => document.getElementById("live");
const isPoll = ({ detail }) => detail.requestConfig.verb === "get";
const news = () => document.querySelector("[data-announce]")?.innerText;

let lastAnswer;
let pressing = false;
let before;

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
  live().querySelectorAll("[tabindex]").forEach((box, at) => box.scrollTo(...(scrolls[at] ?? [0, 0])));
  if (document.activeElement === document.body) alike(focused)[nth]?.focus({ preventScroll: true });
  if (news() !== oldNews) document.getElementById("announcer").textContent = news() ?? "";
}

document.addEventListener("htmx:beforeRequest", (event) => {
  if (isPoll(event) && document.hidden) event.preventDefault();
});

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
  document.dispatchEvent(new Event("mount-viewers"));
});
