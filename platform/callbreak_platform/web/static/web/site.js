// What the pages do beyond links and forms. They all work without it.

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
