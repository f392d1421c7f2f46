"""Seeded random edits while the server is slow, paused and stopped. What is typed must land where it was typed."""

import random

import pytest
from playwright.sync_api import expect

# Every request passes this gate, so the server's state can change between any two keys.
GATE = """() => {
    const real = fetch;
    window.server = "well";
    const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    window.fetch = async (...request) => {
        if (server === "slow") await sleep(120);
        while (server === "paused") await sleep(10);
        if (server === "stopped") throw new TypeError("Failed to fetch");
        return real(...request);
    };
}"""
# Each field's text, and what the document holds in its place.
FIELDS = """(doc) => [...document.querySelectorAll("main input[data-path]")]
    .filter((field) => !/^(view|training)/.test(field.dataset.path))
    .map((field) => ({
        path: field.dataset.path,
        locked: field.readOnly,
        shown: Number(field.value.replace("−", "-")),
        held: field.dataset.path.split(".").reduce((node, key) => node?.[key], doc),
    }))"""
DRIFTED = """() => [...document.querySelectorAll("[data-panel] :is(input:not([data-path]), option)")]
    .filter((it) => it.localName === "option"
        ? it.defaultSelected && !it.selected
        : it.checked !== it.defaultChecked || (it.type !== "checkbox" && it.value !== it.defaultValue))
    .map((it) => it.outerHTML)"""
PASTE = """(field, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    field.focus();
    field.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
}"""
BUTTONS = ["add_unit", "remove_unit", "add_layer", "remove_layer", "remove_example", "add_example", "set_bias"]


class Student:
    """Every number that is typed is new, so one in the wrong place cannot pass for the right one."""

    def __init__(self, visitor, seed):
        self.visitor, self.page, self.random = visitor, visitor.page, random.Random(seed)
        self.numbers = iter(range(1001, 9999))
        self.page.evaluate(GATE)

    def use_any(self, selector, script, text=None):
        found = self.page.locator(f"main :is({selector}):visible")
        if count := found.count():
            # A reply may take some of them away after they were counted.
            use = f"(all, [index, text]) => all.length && ({script})(all[index % all.length], text)"
            found.evaluate_all(use, [self.random.randrange(count), text])

    def fields(self):
        script = f"import('/static/js/pages/workbench.js').then(({{bench}}) => ({FIELDS})(bench.document))"
        return self.page.evaluate(script)

    def type(self):
        self.use_any('input[data-weight], [data-path^="examples.x"]', "it => it.focus()")
        number = next(self.numbers)
        self.page.keyboard.type(str(number))
        shown = self.page.evaluate("document.activeElement.value ?? ''")
        # The whole number is taken or, with a word of why, none of it.
        if shown != str(number):
            assert self.page.locator("#refusal").count()
            assert shown not in {str(number)[cut:] for cut in (1, 2)}
        self.page.keyboard.press(self.random.choice(["Enter", "Tab", "Escape"]))

    def paste(self):
        self.use_any("input[data-weight]", PASTE, f"{next(self.numbers)} {next(self.numbers)}")

    def press(self):
        self.use_any(f'[data-action*="{self.random.choice(BUTTONS)}"]', "it => it.click()")

    def travel(self):
        self.page.keyboard.press(self.random.choice(["Control+z", "Control+z", "Control+y"]))

    def change_server(self):
        self.page.evaluate("state => server = state", self.random.choice(["well", "slow", "paused", "stopped"]))

    def check_open_fields(self):
        assert not [field for field in self.fields() if not field["locked"] and field["shown"] != field["held"]]

    def catch_up(self):
        self.page.evaluate("server = 'well'")
        self.visitor.settle()
        assert not [field for field in self.fields() if field["locked"] or field["shown"] != field["held"]]
        assert not self.page.evaluate(DRIFTED)


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.full) for seed in range(2, 9))])
def test_every_field_that_takes_input_shows_what_the_document_holds(visit, seed):
    student = Student(visit("/?network=logistic").press("Add layer").press("Random"), seed)
    moves = [student.type, student.paste, student.press, student.travel, student.change_server]
    for _ in range(4):
        for move in student.random.choices(moves, weights=[5, 2, 4, 3, 3], k=20):
            move()
            student.check_open_fields()
        student.catch_up()
    final = student.visitor.document
    assert student.visitor.reload().document == final


def test_a_paste_shows_over_a_number_typed_just_before_it(visitor):
    student, page = Student(visitor, seed=0), visitor.page
    page.evaluate("server = 'paused'")
    visitor.cell("1,1,1").fill("7")
    visitor.cell("1,1,0").evaluate(PASTE, "8 9")
    # Only the edit and the paste are answered, and a newer edit is then still on its way.
    page.evaluate("""() => {
        const gated = fetch;
        window.fetch = (...request) => gated(...request).finally(async () => {
            if ((await new Response(request[1].body).text()).includes("paste_weights")) server = "paused";
        });
    }""")
    visitor.cell("2,1,1").fill("5")
    page.evaluate("server = 'well'")
    expect(visitor.cell("1,1,0")).to_have_value("8")
    student.check_open_fields()
    page.evaluate("server = 'well'")
    assert visitor.settle().theta[0][0] == [8, 9, 20]


def test_a_paste_of_the_earlier_number_shows_over_one_that_was_never_drawn(visitor):
    student, page = Student(visitor, seed=0), visitor.page
    page.evaluate("server = 'paused'")
    visitor.cell("2,1,1").fill("5")
    visitor.cell("1,1,1").fill("7")
    visitor.cell("1,1,0").evaluate(PASTE, "-30 20")
    student.catch_up()
    expect(visitor.cell("1,1,1")).to_have_value("20")
