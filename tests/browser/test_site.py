"""What only a static site does: show pages ahead of Python, load it, and go without it."""

import base64
import json
import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from thetalab import load, save
from thetalab.datasets import DATASETS
from thetalab.formats import FORMATS

pytestmark = pytest.mark.site

FILES = Path(__file__).parents[1] / "formats/files"
PYTHON = "**/python/*"
SLOW = {"timeout": 60_000}
ASK = """async ([request, name, bytes]) => {
    const { bench } = await import(window.document.querySelector("script[src$='/workbench.js']").src);
    const files = name ? [new File([Uint8Array.from(atob(bytes), (it) => it.charCodeAt(0))], name)] : [];
    const sent = bench.transport.send({ document: bench.document, ...request }, { files });
    const { result, document, parts, refusal } = await sent.catch(({ message }) => ({ refusal: message, parts: [] }));
    return { result, document, refusal, sizes: parts.map(({ size }) => size) };
}"""


@pytest.fixture
def arrival(visit):
    """A tab that has not been to the site yet."""
    return visit(None)


def workers_of(page):
    started = []
    page.on("worker", lambda worker: started.append(worker))
    return started


def choose(visitor, file):
    visitor.page.locator("#open [type=file]").set_input_files(file)
    return visitor.page.locator("#open")


def test_edits_made_while_python_loads_are_kept_and_answered(arrival):
    page, held = arrival.page, []
    page.context.route(PYTHON, lambda route: held.append(route))
    page.goto(f"{arrival.origin}/?network=nand&notation=wb")
    expect(page.locator(".panel.title")).to_contain_text("NAND")
    expect(page.locator("#loading")).to_be_visible()
    assert not arrival.accessibility_violations()
    arrival.cell("1,1,0").fill("10")
    expect(arrival.label("1,1,0")).to_have_text("10")
    arrival.uncover(arrival.button("Add layer")).click()
    expect(page).to_have_url(re.compile("#v1"))
    page.context.unroute(PYTHON)
    assert len(arrival.settle().theta) == 2
    assert arrival.press("Undo").theta == [[[10, -20, -20]]]
    assert [round(h) for h in arrival.h] == [1, 0, 0, 0]
    expect(page.locator("#loading")).to_be_hidden()


@pytest.mark.parametrize(
    ("file", "reply"),
    [
        ("python.json", {"status": 404}),
        ("python/start.*", {"body": "cut short"}),
        ("python/pyodide.asm.*", {"status": 503}),
    ],
)
@pytest.mark.full
def test_a_failed_download_gets_a_message_and_loses_nothing(arrival, file, reply):
    page = arrival.page
    page.context.route(f"**/{file}", lambda route: route.fulfill(**reply), times=1)
    page.goto(f"{arrival.origin}/")
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded", **SLOW)
    arrival.cell("1,1,0").fill("-10")
    assert arrival.press("Try again").cost == pytest.approx(5.0000453988992195, rel=1e-14)
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("lost", ["**/js/**", "**/js/{site/worker,state/workbench}.js"])
@pytest.mark.full
def test_a_page_whose_scripts_did_not_arrive_says_so_and_comes_to_life(arrival, lost):
    page = arrival.page
    page.context.route(lost, lambda route: route.abort())
    page.goto(f"{arrival.origin}/?network=and")
    expect(page.get_by_role("alert")).to_contain_text("did not arrive")
    assert arrival.cell("1,1,0").evaluate("cell => (cell.focus(), cell !== document.activeElement)")
    page.context.unroute(lost)
    with page.expect_navigation():
        page.get_by_role("button", name="Try again").click()
    assert [round(h) for h in arrival.settle().type_weight("1,1,0", "-10").h] == [0, 1, 1, 1]


@pytest.mark.full
def test_a_page_of_an_earlier_build_moves_on_with_its_work(arrival):
    page = arrival.page
    page.context.route("**/python.json", lambda route: route.fulfill(status=404), times=1)
    page.goto(f"{arrival.origin}/")
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
    arrival.cell("1,1,0").fill("-10")
    expect(page).to_have_url(re.compile("#v1"))
    page.context.route("**/site/start.js", lambda route: route.fulfill(status=404), times=1)
    with page.expect_navigation():
        page.get_by_role("button", name="Try again").click()
    assert arrival.settle().theta[0][0][0] == -10


def test_each_file_of_a_page_has_a_hash_in_its_address_and_the_licences_are_linked(site_folder):
    for page in site_folder.glob("**/index.html"):
        addresses = re.findall(r'<(?:link|script)[^>]* (?:href|src)="([^"]+)"', page.read_text())
        files = {(page.parent / address).resolve() for address in addresses}
        assert all(file.is_file() for file in files), page
        unhashed = {file.name for file in files if not re.search(r"/static\.[0-9a-f]{10}/", file.as_posix())}
        assert unhashed == {"LICENSES.txt"}, page


def test_the_start_downloads_at_most_12_megabytes_and_a_reader_only_when_used(arrival):
    page, sizes = arrival.page, {}
    page.on("response", lambda reply: sizes.update({reply.url: int(reply.headers.get("content-length", 0))}))
    arrival.open().type_weight("1,1,0", "-10").press("Random")
    bundles = {url.split("/")[-1].split(".")[0]: size for url, size in sizes.items() if url.endswith(".bin")}
    assert bundles.keys() == {"start", "pyodide"}
    # The scripts, styles and fonts come to less than 1 MB once a server compresses them.
    assert sum(bundles.values()) < 11e6

    page.context.route("**/python/python_calamine.*", lambda route: route.abort())
    expect(arrival.press("Open").page.locator("#open")).to_contain_text("never leave your computer")
    expect(choose(arrival, FILES / "error-cells.xlsx")).to_contain_text("(python_calamine) that could not be", **SLOW)
    page.context.unroute("**/python/python_calamine.*")
    expect(choose(arrival, FILES / "error-cells.xlsx")).to_contain_text("Row 3, column 'y'", **SLOW)


def ask(visitor, file=None, **request):
    upload = [file.name, base64.b64encode(file.read_bytes()).decode()] if file else []
    reply = visitor.page.evaluate(ASK, [request, *upload])
    return json.loads(json.dumps(reply), parse_float=lambda number: float(f"{float(number):.8g}"))


@pytest.mark.full
def test_every_format_and_dataset_gives_what_the_server_gives(visit, server, tmp_path):
    """Pyodide has another Python and NumPy, 32-bit sizes, and no threads."""
    hosts = visit(), visit(origin=server)
    for suffix in ("json", "mat", "npz", "onnx"):
        save(load(FILES / "octave-v7.mat"), tmp_path / f"saved.{suffix}")
    for file in (*sorted(FILES.glob("*.*")), *tmp_path.iterdir()):
        query = {"type": "preview", "files": [{"name": file.name, "hash": "", "options": {}}]}
        here, there = (ask(host, file, query=query) for host in hosts)
        assert here == there, file.name
    for format in (*FORMATS, "results", "work"):
        reply = ask(hosts[0], query={"type": "file", "format": format})
        assert reply["sizes"][0] > 50, reply
    for action in ({"type": "randomize", "seed": 5}, *({"type": "open_dataset", "id": id} for id in DATASETS)):
        here, there = (ask(host, action=action) for host in hosts)
        assert here["document"] == there["document"] is not None, action


def test_a_page_opened_from_the_disk_says_what_it_needs(browser, site_folder):
    with browser.new_page() as page:
        page.goto((site_folder / "index.html").as_uri())
        expect(page.get_by_role("alert")).to_contain_text("needs a file server")


@pytest.mark.full
def test_a_file_too_large_for_a_browser_changes_nothing(visitor, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(300_000_000)
    before = visitor.type_weight("1,1,0", "-10").document
    expect(choose(visitor, file.name)).to_contain_text("huge.csv is 300 MB, and in a browser the limit is 256 MB")
    assert visitor.press("Close").document == before


@pytest.mark.full
def test_python_starts_again_after_a_crash(visitor):
    visitor.press("Digits")
    # What Pyodide throws when WebAssembly's stack or memory gives out.
    visitor.page.workers[0].evaluate(
        """() => { Map.prototype.has = () => { throw Object.assign(new Error(), { pyodide_fatal_error: true }); }; }"""
    )
    before = visitor.document
    expect(visitor.press("Random").notice).to_contain_text("too much for this browser")
    assert visitor.settle().document == before
    cost = visitor.cost
    assert visitor.type_weight("1,1,0", "9").cost != cost


@pytest.mark.full
def test_an_edit_and_stop_get_through_while_python_solves(visitor):
    page = visitor.open_random((2, 60, 60, 1)).press("Train").press("Bumps dataset").page
    page.get_by_label("Noise").press("End")
    for interrupt in (lambda: visitor.press("Stop"), lambda: page.get_by_label("λ", exact=True).fill("0.7")):
        cost = visitor.settle().cost
        page.get_by_role("button", name="Solve", exact=True).click()
        page.wait_for_function("cost => +document.querySelector('#cost').dataset.value < cost", arg=cost)
        interrupt()
        expect(page.get_by_role("button", name="Solve", exact=True)).to_be_visible(**SLOW)
        assert not (visitor.settle().document["run"] or {}).get("stopped")
    assert visitor.document["lambda"] == 0.7


@pytest.mark.full
def test_the_lessons_figures_share_one_python(arrival):
    started = workers_of(arrival.page)
    page = arrival.open("/lesson").page
    figures = page.locator('[data-figure]:has([role="spinbutton"])')
    for figure in (figures.first, figures.last):
        figure.scroll_into_view_if_needed()
        weight = figure.get_by_role("spinbutton").first
        arrival.settle()
        before = weight.get_attribute("aria-valuenow")
        weight.press("ArrowUp")
        arrival.settle()
        expect(figure.locator(".pending")).to_have_count(0)
        expect(weight).not_to_have_attribute("aria-valuenow", before)
    assert len(started) == 1


@pytest.mark.full
def test_an_embed_starts_python_only_when_it_is_needed(visitor, tmp_path):
    link = visitor.type_weight("1,1,0", "-12.5").reload().page.url
    page, started = visitor.page, workers_of(visitor.page)
    course = (
        '<iframe id="plain" src="embed?network=and&panels=matrices,table" width="900" height="700"></iframe>'
        '<div style="height: 4000px"></div>'
        f'<iframe id="linked" src="embed?panels=matrices#{urlsplit(link).fragment}" width="900" height="700"></iframe>'
    )
    page.route("**/course.html", lambda route: route.fulfill(body=course, content_type="text/html"))
    page.goto(f"{visitor.origin}/course.html", wait_until="networkidle")
    plain, linked = page.frame_locator("#plain"), page.frame_locator("#linked")
    expect(plain.locator("[data-h]")).to_have_text(["0.000", "0.000", "0.000", "1.000"])
    expect(plain.locator("#diagram")).to_have_count(0)
    assert not started

    plain.locator("input[data-weight]").first.fill("0")
    expect(plain.locator("[data-h]").first).to_have_attribute("data-h", "0.5", **SLOW)
    assert len(started) == 1
    page.locator("#linked").scroll_into_view_if_needed()
    expect(linked.locator("input[data-weight]").first).to_have_value("−12.5", **SLOW)
    assert len(started) == 2


def test_an_embed_on_a_phone_can_be_read_without_python(arrival):
    started = workers_of(arrival.page)
    arrival.page.set_viewport_size({"width": 390, "height": 800})
    assert arrival.open("/embed?network=xnor").label("1,1,0").bounding_box()["height"] > 14
    expect(arrival.page.locator("#loading")).to_be_hidden()
    assert not started


@pytest.mark.full
def test_share_measures_an_embed_with_the_pages_own_python(visitor):
    started = workers_of(visitor.page)
    expect(visitor.press("Share").page.get_by_label("HTML for a course page")).to_have_value(
        re.compile("height"), **SLOW
    )
    assert not started


@pytest.mark.full
def test_a_local_server_offers_its_link_on_a_site_and_takes_the_sites_back(visit, server, site):
    local = visit(origin=server).type_weight("1,1,0", "-12.5").press("Share")
    page, work = local.page, local.document
    expect(page.locator("#share")).to_contain_text("works only on this computer")
    address, link = page.get_by_label("Address of a Theta Lab site"), page.get_by_label("Link on that site")
    for typed, root in [
        ("javascript://x", None),
        ("my course", None),
        (" ada.github.io/lab ", "https://ada.github.io/lab/"),
        (f"{site}/lesson/index.html#cost", f"{site}/"),
    ]:
        address.fill(typed)
        address.press("Enter")
        if root:
            expect(link).to_have_value(re.compile(f"^{re.escape(root)}#v1"))
        else:
            expect(page.locator("#share")).to_contain_text("not a web address")
            expect(link).to_be_hidden()

    local.press("Close").reload().press("Share")
    expect(page.get_by_label("HTML for a course page")).to_have_value(re.compile(f'src="{site}/embed'), **SLOW)
    assert not local.accessibility_violations()
    remote = visit(link.input_value().removeprefix(site))
    assert (remote.theta, remote.cost) == (work["network"]["theta"], pytest.approx(local.cost, rel=1e-13))

    back = remote.type_weight("1,1,1", "3").press("Share").page.get_by_label("Link", exact=True)
    expect(back).to_have_value(re.compile("#v1"))
    assert visit(back.input_value().removeprefix(site), origin=server).theta == remote.theta
