"""The server stops, or stalls, while somebody is at work."""

from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect


def click(visitor, name, times=1):
    for _ in range(times):
        visitor.uncover(visitor.button(name)).locator("visible=true").first.click()


@contextmanager
def stopped(visitor):
    visitor.page.route("**/page/messages", lambda route: route.abort())
    yield
    visitor.page.unroute("**/page/messages")
    visitor.settle()


def is_faded(visitor, panel):
    return float(visitor.page.locator(f".panel.{panel}").evaluate("it => getComputedStyle(it).opacity")) < 0.5


@pytest.mark.full
def test_weights_typed_after_a_failed_action_are_shared_and_survive_a_reload(visit, serve):
    with serve() as url:
        student = visit(origin=url).type_weight("1,1,1", "21")
    click(student, "Add layer")
    expect(student.notice).to_contain_text("not done")
    student.cell("2,1,1").fill("7")
    expect(student.page.locator("#offline")).to_be_visible()
    assert is_faded(student, "cost")
    click(student, "Share")
    field = student.page.locator("dialog#share input[readonly]").first
    expect(field).not_to_have_value("")
    link, typed = field.input_value(), [[[-30, 21, 20], [10, -20, -20]], [[-10, 7, 20]]]
    expect(student.page).to_have_url(link)

    with serve(port=urlsplit(url).port):
        assert student.settle().theta == typed
        assert not is_faded(student, "cost")
        expect(student.page.locator("#offline")).to_be_hidden()
        assert student.reload().theta == typed
        assert visit(link.removeprefix(url), origin=url).theta == typed


@pytest.mark.full
def test_clicks_that_reached_no_server_remove_nothing_later(visit, serve):
    with serve() as url:
        student = visit("/?network=logistic", origin=url)
    before = student.document["examples"]
    for _ in range(3):
        student.page.locator('[data-action*="remove_example"]').first.click(force=True)
    expect(student.notice).to_contain_text("not done")
    with serve(port=urlsplit(url).port):
        assert student.settle().document["examples"] == before


def test_an_embed_fades_the_numbers_of_older_weights(visit, serve):
    with serve() as url:
        reader = visit("/embed?panels=matrices,table", origin=url)
    assert not is_faded(reader, "table")
    reader.cell("1,1,1").fill("3")
    expect(reader.page.locator("[data-stale]")).to_be_attached()
    assert is_faded(reader, "table")
    typed = reader.cell("1,1,1").locator("xpath=ancestor::td")
    expect(typed).to_have_css("opacity", "1")
    click(reader, "Undo")
    expect(typed).not_to_have_css("opacity", "1")


def test_clicks_on_one_example_of_a_stalled_page_remove_that_one(visit):
    student = visit("/?network=logistic")
    x = student.document["examples"]["x"]
    with student.stalled():
        for _ in range(3):
            student.page.locator('[data-action*="remove_example"]').first.click(force=True)
        expect(student.page.locator("[data-stale]")).to_be_attached()
    assert student.document["examples"]["x"] == x[1:]


def test_a_number_begun_while_the_shape_changes_is_refused_whole_and_aloud(visitor):
    keyboard = visitor.page.keyboard
    with visitor.stalled():
        click(visitor, "Add hidden unit")
        visitor.cell("1,1,1").click()
        expect(visitor.cell("1,1,1")).not_to_be_editable()
        expect(visitor.cell("1,1,1")).to_have_css("border-style", "dotted")
        # Hold the clock of the keys still, however long the answer takes.
        visitor.page.evaluate("Object.defineProperty(KeyboardEvent.prototype, 'timeStamp', {value: 0}) && null")
        keyboard.type("6")
    keyboard.type("6")
    assert visitor.settle().theta[0][0] == [-30, 20, 20]
    expect(visitor.page.get_by_role("alert").filter(has_text="not taken")).to_be_visible()
    keyboard.type("\n66")
    assert visitor.settle().theta[0][0] == [-30, 66, 20]


@pytest.mark.full
def test_an_unanswered_undo_locks_and_a_link_opened_meanwhile_opens(visit):
    student = visit()
    link = student.type_weight("1,1,1", "21").reload().page.url
    student.press("Remove hidden unit").page.wait_for_url(lambda url: url != link)
    with stopped(student):
        student.page.keyboard.press("Control+z")
        student.cell("1,1,0").press_sequentially("15")
        assert student.theta[0] == [[-30, 21, 20], [10, -20, -20]]
    student.type_weight("1,1,1", "5").reload()
    with stopped(student):
        student.page.goto(link)
        expect(student.page.locator("#offline")).to_be_visible()
    assert student.theta[0][0] == [-30, 21, 20]


def test_one_refused_value_takes_no_other_edit_with_it(visitor):
    with stopped(visitor):
        for key, text in [("1,1,0", "1"), ("1,1,1", "1e308"), ("1,1,2", "1e308"), ("2,1,1", "4")]:
            visitor.cell(key).fill(text)
    expect(visitor.notice.locator(".error")).to_be_visible()
    [[first, second, third], _], [[_, last, _]] = visitor.theta
    assert (first, third, last) == (1, 20, 4)
    expect(visitor.cell("1,1,2")).to_have_value("20")
    assert visitor.press("Undo").theta == [[[1, second, 20], [10, -20, -20]], [[-10, 20, 20]]]


def test_controls_show_the_document_after_an_action_fails(visitor):
    activation, bias = visitor.field("Activation of layer 2"), visitor.page.get_by_label("bias of").first
    with stopped(visitor):
        activation.select_option("relu")
        expect(activation).to_have_value("sigmoid")
        bias.click()
        expect(bias).to_be_checked()


@pytest.mark.everywhere
def test_a_weight_typed_before_the_scripts_arrive_takes_effect(visit):
    student, held = visit(None), []
    student.page.route("**/editing/fields*", lambda route: held.append(route))
    student.page.goto(student.origin + "/", wait_until="commit")
    student.cell("1,1,0").fill("-7")
    student.cell("2,1,1").fill("3")
    while not held:
        student.page.wait_for_timeout(20)
    held[0].continue_()
    student.page.wait_for_url("**/#v1.*")
    assert student.settle().theta == [[[-7, 20, 20], [10, -20, -20]], [[-10, 3, 20]]]
    assert student.h[3] < 0.5


def test_a_weight_typed_after_a_slow_action_is_not_overwritten_by_it(visit):
    expected = visit().press("Random").type_weight("1,1,1", "7").theta
    student = visit()
    with student.stalled():
        click(student, "Random")
        student.cell("1,1,1").fill("7")
    assert student.theta == expected


@pytest.mark.parametrize(("undo", "sizes"), [(False, 5), (True, 4)])
def test_quick_clicks_all_count_and_undo_calls_off_the_last(visitor, undo, sizes):
    with visitor.stalled():
        click(visitor, "Add hidden unit", times=3)
        if undo:
            visitor.page.keyboard.press("Control+z")
    assert len(visitor.theta[0]) == sizes
