// What the pages do beyond links and forms. They all work without it.

// The server shows and reads times in this zone. It did not know it for a first visit's page.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.cookie = `zone=${zone}; path=/; max-age=31536000; samesite=lax`;
if (document.documentElement.dataset.zone !== zone) {
  const style = { day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit" };
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString("en-GB", { ...style, timeZoneName: "short" });
  }
}

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// The page of a match that is still to be played turns into its viewer by itself.
const waiting = document.querySelector("[data-reload-while]");
if (waiting) {
  setInterval(async () => {
    const response = await fetch(waiting.dataset.reloadWhile);
    if (response.ok && (await response.json()).status === "finished") location.reload();
  }, 2000);
}
