"""The size of Witch's Brew's replay page, and how long Chromium takes to open it. For `docs/pictures.md`."""

import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import witchcore as wc

OPENINGS = 5
DEALS = 100
# The first frame after the page's script has drawn the table, in milliseconds from the start of navigation.
DRAWN_AT = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"


def opening_seconds(browser: Browser, path: Path) -> float:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(path.as_uri())
        drawn_at = page.evaluate(DRAWN_AT)
        assert page.locator("#table svg").is_visible()
        return drawn_at / 1000


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium")
        )
        path = Path(folder, "replay.html")
        for players, bot in ((4, "heuristic"), (5, "random")):
            games = (wc.play(wc.WitchsBrew(players=players), bot, seed=seed) for seed in range(DEALS))
            record = max(games, key=lambda state: len(state.history())).record()
            start = time.perf_counter()
            size = path.write_bytes(record.to_html().encode())
            making = time.perf_counter() - start
            opening = statistics.median(opening_seconds(browser, path) for _ in range(OPENINGS))
            print(
                f"{players} {bot} players, {len(record.steps)} steps: {size / 1e6:.2f} MB, "
                f"made in {making:.1f} s, opens in {opening:.2f} s"
            )


if __name__ == "__main__":
    main()
