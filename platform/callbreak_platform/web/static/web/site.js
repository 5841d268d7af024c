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
  const style = { day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit" };
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString("en-GB", { ...style, timeZoneName: "short" });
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

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// `navigator.clipboard` is missing over plain HTTP.
document.addEventListener("click", ({ target }) => {
  if (!target.dataset.copy) return;
  getSelection().selectAllChildren(document.getElementById(target.dataset.copy));
  if (document.execCommand("copy")) target.textContent = "Copied";
});
