"""Time to a verdict in the page, beside JupyterLite's time to a first result. Build `site/` first.

Each clock starts as a browser with an empty cache asks for the page, over loopback.
"""

import shutil
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlencode

import lite
from playwright.sync_api import Page, sync_playwright

from softmaxlab.problems import CHAPTERS
from softmaxlab.publishing import site
from softmaxlab.publishing.solutions import solutions

CHAPTER = CHAPTERS[0]
CODE = {e.id: solutions(CHAPTER)[e.id] for e in CHAPTER.exercises if e.kind.name == "code"}


def verdict(page: Page, name: str, code: str) -> float:
    box = page.locator(f"#exercise-{name}")
    box.locator(".fields :is(textarea, .cm-content)").fill(code)
    started = time.perf_counter()
    page.keyboard.press("Shift+Enter")
    box.locator(".verdict[data-status=correct]:not(.stale)").wait_for()
    return time.perf_counter() - started


def ours(page: Page, address: str) -> list[float]:
    started = time.perf_counter()
    page.goto(f"{address}/book/{CHAPTER.stem}.html")
    verdict(page, "plain-softmax", CODE["plain-softmax"])
    first = time.perf_counter() - started
    return [first, *(verdict(page, name, f"{code}\n# again") for name, code in CODE.items())]


def theirs(page: Page, address: str) -> list[float]:
    code = "import numpy as np; w = np.exp([2, 1, 0]); print(w / w.sum())"
    started = time.perf_counter()
    page.goto(f"{address}/repl/index.html?{urlencode({'kernel': 'python', 'code': code})}")
    page.get_by_text("0.66524096").wait_for()
    return [time.perf_counter() - started]


def timed(folder: Path, visit: Callable[[Page, str], list[float]]) -> list[float]:
    with site.server(folder, 0) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        # No other host resolves, so neither site can wait on one.
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        page = browser.new_page()
        page.set_default_timeout(60_000)
        times = visit(page, address)
        server.shutdown()
    return times


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        other = lite.build(Path(scratch))
        runs = [(timed(Path("site"), ours), timed(other, theirs)) for _ in range(3)]
    first, rival = (statistics.median(run[side][0] for run in runs) for side in (0, 1))
    later = statistics.median(took for mine, _ in runs for took in mine[1:])
    print("| first verdict, s | JupyterLite's first result, s | ratio | later verdicts, s |")
    print(f"|---|---|---|---|\n| {first:.1f} | {rival:.1f} | {first / rival:.2f} | {later:.2f} |")
