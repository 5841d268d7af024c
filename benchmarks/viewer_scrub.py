"""Is a 100-round match as smooth to scrub as a five-round one, and how large is the viewer?

Run from the repository: python -m benchmarks.viewer_scrub
"""

import gzip
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from callbreak_arena.viewer import STATIC_FOLDER, standalone_page
from tests.arena.viewer.matches import play
from tests.browser import DESKTOP, launch_chromium, wait_for_viewer

ROUNDS = (5, 100)
SWEEPS = 5

# Drags the slider from end to end in 60 frames, and gives each frame's milliseconds from the
# input event until it has been painted.
SWEEP = """async () => {
    const slider = document.querySelector("input[type=range]");
    const times = [];
    for (let frame = 1; frame <= 60; frame++) {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        slider.value = Math.round(slider.max * frame / 60);
        slider.dispatchEvent(new Event("input"));
        await new Promise(done => scheduler.postTask(done, {priority: "user-blocking"}));
        times.push(performance.now() - start);
    }
    return times;
}"""


def open_match(browser: Browser, rounds: int, folder: Path) -> Page:
    file = folder / f"{rounds}.html"
    file.write_text(standalone_page(play(rounds=rounds)[0]), encoding="utf-8")
    page = browser.new_page(viewport=DESKTOP)
    page.goto(file.as_uri())
    wait_for_viewer(page)
    return page


def main() -> None:
    files = (STATIC_FOLDER / "viewer").glob("*.*")
    size = sum(len(gzip.compress(file.read_bytes())) for file in files)
    print(f"Code and art, each file gzipped: {size / 1000:.0f} KB")

    times: dict[int, list[float]] = {rounds: [] for rounds in ROUNDS}
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = launch_chromium(playwright)
        pages = {rounds: open_match(browser, rounds, Path(folder)) for rounds in ROUNDS}
        for _ in range(SWEEPS):
            for rounds, page in pages.items():
                times[rounds] += page.evaluate(SWEEP)
    medians = [statistics.median(times[rounds]) for rounds in ROUNDS]
    for rounds, median in zip(ROUNDS, medians, strict=True):
        slow = statistics.quantiles(times[rounds], n=20)[-1]
        print(f"{rounds} rounds: median frame {median:.1f} ms, 95th percentile {slow:.1f} ms")
    print(f"Ratio of medians: {medians[1] / medians[0]:.2f}")


if __name__ == "__main__":
    main()
