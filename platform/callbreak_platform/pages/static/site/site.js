// What the pages do beyond links and forms. They all work without it.

import "./live.js";
import "./upload.js";

const root = document.documentElement;
const remember = (name, value) => {
  document.cookie = `${name}=${value}; path=/; max-age=31536000; samesite=lax`;
};

// The server shows and reads times in this zone. It did not know it for a first visit's page.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
remember("zone", zone);
if (root.dataset.zone !== zone) {
  // As times.py writes it: 5 Mar 2031, 17:45 UTC+5:45.
  const style = new Intl.DateTimeFormat("en-US", {
    day: "numeric",
    month: "short",
    year: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
    timeZoneName: "shortOffset",
  });
  for (const time of document.querySelectorAll("time")) {
    const parts = style.formatToParts(new Date(time.dateTime)).map(({ type, value }) => [type, value]);
    const { day, month, year, hour, minute, timeZoneName } = Object.fromEntries(parts);
    time.textContent = `${day} ${month} ${year}, ${hour}:${minute} ${timeZoneName.replace(/^GMT(\+0$)?/, "UTC")}`;
  }
}

// The server writes the chosen theme into the next page, so it never flashes in the other one.
const themeSwitch = document.getElementById("theme-switch");
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : systemIsDark.matches);
themeSwitch.ariaPressed = isDark();
themeSwitch.addEventListener("click", () => {
  root.dataset.theme = isDark() ? "light" : "dark";
  themeSwitch.ariaPressed = isDark();
  remember("theme", root.dataset.theme);
});

// A form is sent once. It works again after Back, and after a while, in case the load was stopped.
const RESEND_AFTER_MS = 10_000;
const onTheirWay = new Set();
addEventListener("pageshow", () => onTheirWay.clear());
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented) return;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (onTheirWay.has(form) || (question && !confirm(question))) return event.preventDefault();
  if (form.getAttribute("method") !== "post") return;
  onTheirWay.add(form);
  setTimeout(() => onTheirWay.delete(form), RESEND_AFTER_MS);
});

// A browser cannot point to a wrong field that is folded away, and would just not send the form.
document.addEventListener(
  "invalid",
  ({ target }) => {
    for (let fold = target; (fold = fold.parentElement.closest("details")); ) fold.open = true;
  },
  { capture: true },
);

// The server never sees the #fragment, which holds the place in a match.
document.getElementById("sign-in")?.addEventListener("click", ({ currentTarget: link }) => {
  if (!location.hash || location.pathname.startsWith("/accounts/")) return;
  link.search = new URLSearchParams({ next: location.pathname + location.search + location.hash });
});

// `navigator.clipboard` is missing over plain HTTP.
document.addEventListener("click", ({ target }) => {
  if (!target.dataset.copy) return;
  getSelection().selectAllChildren(document.getElementById(target.dataset.copy));
  if (document.execCommand("copy")) target.textContent = "Copied";
});
