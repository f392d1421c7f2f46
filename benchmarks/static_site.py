"""A static site on a plain file server, measured in Chromium: its start, an edit and Play.

Given a folder that `thetalab site` wrote, it measures that one.
"""

import gzip
import statistics
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from chromium import Tab, chromium_tab
from page import keystroke_milliseconds
from playing import our_rates, start_playing
from serving import THETALAB, file_server

VISITS = 5

# Types a weight as soon as the page listens, and gives the times of the first paint and of the answer.
FIRST_EDIT = """
  const cost = () => document.querySelector("#cost").dataset.value;
  const [cell, before] = [document.querySelector('input[data-weight="1,1,0"]'), cost()];
  cell.focus();
  cell.select();
  document.execCommand("insertText", false, "-10");
  const { bench } = await import(document.querySelector("script[src$='/workbench.js']").src);
  while (cost() === before) await new Promise((resolve) => bench.addEventListener("patched", resolve, { once: true }));
  const answered = performance.now();
  return [performance.getEntriesByName("first-contentful-paint")[0].startTime, answered];"""


def first_visit(url: str) -> list[float]:
    """In a new browser, with nothing cached."""
    with chromium_tab() as tab:
        tab.load(url)
        return list(tab.run(FIRST_EDIT))


def show(what: str, figure: str, target: str) -> None:
    print(f"{what:34} {figure:>10}   target {target}")


def measure(folder: Path) -> None:
    with file_server(folder) as (url, sent):
        painted, answered = map(statistics.median, zip(*(first_visit(url) for _ in range(VISITS)), strict=True))
        show("first paint", f"{painted / 1000:.2f} s", "0.5 s")
        show("first edit answered", f"{answered / 1000:.2f} s", "3.5 s")
        contents = [file.read_bytes() for file in sent]
        compressed = sum(min(len(content), len(gzip.compress(content, 6))) for content in contents)
        show("downloaded, compressed", f"{compressed / 1e6:.1f} MB", "12 MB")
        show("from a server that does not compress", f"{sum(map(len, contents)) / 1e6:.1f} MB", "none")
        with chromium_tab() as tab:
            at_work(tab, url)


def at_work(tab: Tab, url: str) -> None:
    tab.open(url)
    show("an edit of XNOR", f"{statistics.median(keystroke_milliseconds(tab)):.1f} ms", "20 ms")
    start_playing(tab, url, (8, 8, 8))
    frames, digits, epochs = our_rates(tab)
    show("Play on 8-8-8, frames", f"{frames:.1f}/s", "30/s")
    show("Play on 8-8-8, digits", f"{digits:.1f}/s", "none")
    show("Play on 8-8-8, epochs", f"{epochs:.0f}/s", "none")


def main() -> None:
    if sys.argv[1:]:
        return measure(Path(sys.argv[1]))
    with TemporaryDirectory() as folder:
        subprocess.run([*THETALAB, "site", folder], check=True, stdout=subprocess.DEVNULL)
        return measure(Path(folder))


if __name__ == "__main__":
    main()
