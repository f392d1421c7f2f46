"""Keystroke to patched page, measured in Chromium with all default panels on.

Given the address of another server on 127.0.0.1, such as an earlier release's, it measures the two in turns.
"""

import json
import statistics
import sys
import time

import numpy as np
from chromium import BENCH, Tab, chromium_tab
from serving import running_server

from thetalab import Network
from thetalab.core.random import random_theta

CASES = {"XNOR": (None, 16), "2-8-8-1": ((2, 8, 8, 1), 16), "six hidden layers of 8": ((2, *[8] * 6, 1), 25)}
TURNS = 4
KEYSTROKES = 80
WARM_UP = 10
PAUSE_SECONDS = 0.15  # Brisk typing.

# From the key's own timestamp until the server's reply is in the page and laid out.
STOPWATCH = """
  let pressed = 0;
  addEventListener("keydown", (event) => { pressed = event.timeStamp; }, true);
  window.stopwatch = () => {
    document.body.getBoundingClientRect();
    window.report(performance.now() - pressed);
  };"""
EDIT = f'{BENCH}.addEventListener("patched", stopwatch);'

# The same keystroke with a request to /healthz in place of the edit.
EMPTY_TRIP = """addEventListener("input", async (event) => {
  event.stopPropagation();
  await (await fetch("healthz")).json();
  stopwatch();
}, true);"""


def random_network(sizes: tuple[int, ...]) -> Network:
    return Network([(4 * matrix).round(2) for matrix in random_theta(sizes, np.random.default_rng(7))])


def keystroke_milliseconds(tab: Tab, timed: str = EDIT, keystrokes: int = KEYSTROKES) -> list[float]:
    """Type into a first-layer weight, which changes every number on the page."""
    tab.settle()
    tab.run("""[...document.querySelectorAll('input[data-weight^="1,"]')].at(-1).focus();""")
    tab.settle()
    tab.run(STOPWATCH + timed)
    times = []
    for stroke in range(WARM_UP + keystrokes):
        tab.run(
            "document.activeElement.select(); window.took = new Promise((resolve) => { window.report = resolve; });"
        )
        time.sleep(PAUSE_SECONDS / 2)
        tab.press(str(1 + stroke % 9))
        time.sleep(PAUSE_SECONDS / 2)
        times.append(tab.run("return took;"))
    return times[WARM_UP:]


def open_network(tab: Tab, url: str, sizes: tuple[int, ...] | None) -> None:
    """A random one, or else XNOR. An earlier release would not open a link of this one."""
    tab.open(url)
    if sizes:
        theta = random_network(sizes).to_dict()["theta"]
        tab.run(f"{BENCH}.set({json.dumps({'network': {'theta': theta}})});")
        tab.settle()
        assert tab.run(f"return {BENCH}.document.network.theta.length;") == len(theta)


def main() -> None:
    with running_server() as ours, chromium_tab() as tab:
        for name, (sizes, target) in CASES.items():
            times: dict[str, list[float]] = {url: [] for url in (ours, *sys.argv[1:])}
            for url in TURNS * list(times):
                open_network(tab, url, sizes)
                times[url] += keystroke_milliseconds(tab, keystrokes=KEYSTROKES // TURNS)
            median, *others = map(statistics.median, times.values())
            line = f"median {median:5.1f} ms   95th percentile {np.percentile(times[ours], 95):5.1f} ms"
            beside = "".join(f"   the other {other:5.1f} ms   ratio {other / median:.2f}" for other in others)
            print(f"{name:24} {line}   target {target} ms{beside}")
        tab.open(ours)
        empty_trip = statistics.median(keystroke_milliseconds(tab, EMPTY_TRIP))
        print(f"{'an empty HTTP request':24} median {empty_trip:5.1f} ms")


if __name__ == "__main__":
    main()
