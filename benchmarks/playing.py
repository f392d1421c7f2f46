"""Repaints a second while Play trains, measured in Chromium with Train mode's default panels on."""

from page import chromium_page
from playwright.sync_api import Page
from serving import running_server

SECONDS = 5
TARGET = 30

# Counts the screen's frames that show a new slice of training.
COUNTER = """async (seconds) => {
  const { bench } = await import(new URL("static/js/workbench-page.js", location.href));
  let [fresh, repaints] = [false, 0];
  bench.addEventListener("patched", () => { fresh = true; });
  const [began, firstEpoch] = [performance.now(), bench.document.run.position.epoch];
  while (performance.now() - began < 1000 * seconds) {
    await new Promise(requestAnimationFrame);
    repaints += fresh;
    fresh = false;
  }
  return [repaints / seconds, (bench.document.run.position.epoch - firstEpoch) / seconds];
}"""


def press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name, exact=True).click()
    page.wait_for_selector("[data-workbench]:not([data-busy])")


def repaints_per_second(page: Page, url: str, hidden_layers: int) -> tuple[float, float]:
    """Repaints and epochs a second on the spiral, with this many hidden layers of 8 (two or more)."""
    page.goto("about:blank")
    page.goto(url)
    for name in ("Train", "Spiral dataset", *["Add layer"] * (hidden_layers - 2), "Random"):
        press(page, name)
    page.get_by_role("button", name="Play").click()
    page.wait_for_timeout(1000)
    repaints, epochs = page.evaluate(COUNTER, SECONDS)
    return repaints, epochs


def main() -> None:
    with running_server() as url, chromium_page() as page:
        for layers in (2, 6):
            repaints, epochs = repaints_per_second(page, url, layers)
            print(
                f"{layers} hidden layers of 8   {repaints:4.1f} repaints/s   {epochs:4.0f} epochs/s   target {TARGET}"
            )


if __name__ == "__main__":
    main()
