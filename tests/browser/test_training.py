import pytest
from playwright.sync_api import expect


def click(visitor, name):
    """Without waiting for the page to settle, which it never does during a run."""
    visitor.page.get_by_role("button", name=name, exact=True).click()


def epoch(visitor):
    return int(visitor.page.locator("#epoch").get_attribute("data-value"))


def reach(visitor, least):
    visitor.page.wait_for_function("(least) => document.querySelector('#epoch').dataset.value >= least", arg=least)


def finish_solving(visitor):
    expect(visitor.page.locator('[data-drive="solve"]')).to_have_text("Solve", timeout=60_000)
    return visitor.settle()


@pytest.fixture
def student(visitor):
    return visitor.press("Train").press("Circle dataset")


def test_xor_learns_from_random_weights_and_the_run_is_one_step_to_undo(visit):
    visitor = visit("/?network=xor").press("Train").press("Random")
    start = visitor.theta
    visitor.page.get_by_label("Speed").press("End")
    click(visitor, "Play")
    reach(visitor, 700)
    visitor.press("Pause").press("Step")
    assert [round(h) for h in visitor.h] == [0, 1, 1, 0]
    trained = visitor.theta
    assert visitor.press("Undo").theta == start
    assert visitor.press("Redo").reload().theta == trained
    assert visitor.press("Reset").theta == start


def test_scrub_back_edit_and_go_on(student):
    weights = [student.press("Step").theta for _ in range(4)]
    scrubber = student.page.get_by_label("Go back to an epoch")
    scrubber.press("ArrowLeft")
    scrubber.press("ArrowLeft")
    assert (student.settle().theta, epoch(student)) == (weights[1], 2)
    assert student.press("Step").theta == weights[2]
    student.type_weight("1,1,1", "7").press("Step")
    assert student.theta[0][0][1] == pytest.approx(7, abs=0.1)
    assert [at for at, _ in student.document["run"]["train"]] == [0, 1, 2, 3, 4]


def test_a_weight_edited_at_epoch_0_outlives_a_scrub(student):
    scrubber = student.press("Step").page.get_by_label("Go back to an epoch")
    scrubber.press("ArrowLeft")
    edited = student.settle().type_weight("1,1,1", "7").theta
    scrubber.press("ArrowRight")
    assert student.settle().theta != edited
    scrubber.press("ArrowLeft")
    assert student.settle().theta == edited


@pytest.mark.parametrize("size", [4, 70])
@pytest.mark.full
def test_the_end_of_a_run_outlives_a_scrub_then_an_undo_or_a_reload(visitor, size):
    visitor.open_random((2, size, size, 1)).press("Train").press("Circle dataset")
    weights = [visitor.press("Step").theta for _ in range(4)]
    scrubber = visitor.page.get_by_label("Go back to an epoch")
    for _ in range(2):
        scrubber.press("ArrowLeft")
    assert visitor.settle().press("Undo").theta == weights[3]
    scrubber.press("ArrowLeft")
    assert visitor.settle().reload().theta == weights[2]
    scrubber.press("ArrowRight")
    assert (visitor.settle().theta, epoch(visitor)) == (weights[3], 4)
    assert epoch(visitor.press("Step")) == 5


def test_settings_are_used_and_kept(student):
    student.page.get_by_label("Method").select_option(label="Gradient descent")
    rate = student.settle().page.get_by_label("Learning rate α")
    rate.fill("0.5")
    student.settle().page.locator(".settings summary").click()
    student.page.get_by_label("Momentum").fill("0.9")
    student.settle().page.get_by_label("Biases").select_option(label="held fixed")
    biases = [row[0] for row in student.settle().theta[0]]
    assert [row[0] for row in student.press("Step").theta[0]] == biases
    assert student.document["training"]["momentum"] == 0.9
    student.settle().press("Explore").reload().press("Train")
    expect(rate).to_have_value("0.5")
    assert student.document["training"]["gd_rate"] == 0.5


def test_stop_during_a_restart_keeps_the_best_so_far(visitor):
    # Too few units for the spiral, so every start gets stuck.
    visitor.open_random((2, 3, 1)).press("Train").press("Spiral dataset")
    visitor.page.get_by_label("Points").select_option("2000")
    visitor.settle().page.evaluate(
        """() => new MutationObserver(() => {
            const note = document.querySelector(".restarting");
            if (window.best || !note?.checkVisibility()) return;
            window.best = Number(document.querySelector(".readings .train b").dataset.value);
            document.querySelector('[data-drive="solve"]').click();
        }).observe(document.querySelector(".progress"), { childList: true, subtree: true })"""
    )
    click(visitor, "Solve")
    best = visitor.page.wait_for_function("() => window.best").json_value()
    assert finish_solving(visitor).cost <= best * (1 + 1e-9)
    expect(visitor.page.get_by_text("trying another start")).to_be_hidden()


@pytest.mark.everywhere
def test_edits_work_during_play(student):
    click(student, "Play")
    reach(student, 5)
    student.label("2,1,1").click()
    student.page.keyboard.type("90", delay=100)
    student.page.keyboard.press("Enter")
    student.page.get_by_label("Noise").press("ArrowRight")
    student.page.get_by_label("Learning rate α").fill("0.01")
    reach(student, epoch(student) + 10)
    document = student.press("Pause").document
    assert document["network"]["theta"][1][0][1] > 60
    assert (document["examples"]["source"]["noise"], document["training"]["adam_rate"]) == (0.15, 0.01)


def test_a_round_of_play_moves_the_pictures_in_every_frame_and_the_digits_in_turns(student):
    frames = student.page.evaluate("""async () => {
        const { framesOf } = await import("./static/js/state/reel.js");
        const panels = { diagram: "J3<!--cut-->e3<!--cut-->,<!--cut-->i3<!--cut-->", cost: "c", table: "t" };
        return framesOf({ panels, glimpses: [{ diagram: ["e1", "i1"] }, { diagram: ["e2", "i2"] }] });
    }""")
    assert frames == [{"diagram": "J3e1,i1"}, {"diagram": "J3e2,i2", "cost": "c"}, {"diagram": "J3e3,i3", "table": "t"}]


def test_frames_that_wait_do_not_overwrite_what_is_typed_during_play(student):
    student.page.set_viewport_size({"width": 1440, "height": 1500})
    click(student, "Play")
    reach(student, 20)
    field = student.page.locator('.panel.cost input[data-path="lambda"]')
    field.click()
    student.page.keyboard.type("0.012345", delay=45)
    reach(student, epoch(student) + 30)
    expect(field).to_have_value("0.012345")
    assert student.press("Pause").document["lambda"] == 0.012345


def test_digits_are_exact_on_pause(student):
    student.page.set_viewport_size({"width": 1440, "height": 1500})
    click(student, "Play")
    reach(student, 10)
    digits = student.press("Pause").page.locator(".panel.matrices, .panel.inspector, .panel.cost")
    paused = digits.all_inner_texts(), student.cell("1,1,1").input_value(), student.cost
    student.reload()
    assert (digits.all_inner_texts(), student.cell("1,1,1").input_value(), student.cost) == paused


def test_a_click_on_the_surface_adds_a_training_point(student):
    student.press("Add 1").page.locator(".surfaces .pad").click(position={"x": 20, "y": 20})
    examples = student.settle().document["examples"]
    (x1, x2), label = examples["x"][210], examples["y"][210]
    assert (len(examples["x"]), label) == (301, [1])
    assert x1 < -4 < 4 < x2


def test_solve_minimizes_the_cost_that_the_api_reports(student):
    start = student.theta
    click(student, "Solve")
    document = finish_solving(student).document
    x, y = (document["examples"][name][:210] for name in "xy")
    reported = student.api("cost", network=document["network"], x=x, y=y, **{"lambda": document["lambda"]})["cost"]
    assert student.cost == pytest.approx(reported)
    assert reported < 0.05
    assert student.press("Undo").theta == start


def test_an_edit_during_a_solve_is_kept(student):
    held = []
    student.page.route("**/page/messages", lambda route: held.append(route), times=1)
    with student.page.expect_request("**/page/messages"):
        click(student, "Solve")
    edited = student.type_weight("1,1,1", "7").theta
    held[0].continue_()
    assert finish_solving(student).theta == edited
    expect(student.notice).to_contain_text("keep your edit")


@pytest.mark.parametrize(
    ("reply", "words"),
    [({"status": 429, "json": {"detail": [{"msg": "Already training"}]}}, "Already training"), ({"body": ""}, "broke")],
)
@pytest.mark.full
def test_a_solve_that_fails_says_why_and_loses_nothing(student, reply, words):
    before = student.document
    student.page.route("**/page/messages", lambda route: route.fulfill(**reply), times=1)
    click(student, "Solve")
    expect(student.notice).to_contain_text(words)
    assert finish_solving(student).document == before


@pytest.mark.full
def test_a_busy_server_explains_itself_and_stop_frees_it(visit, serve):
    with serve(THETALAB_MAX_TRAINING_RUNS="1", THETALAB_MAX_TRAINING_SECONDS="600") as url:
        first, second = (visit(origin=url) for _ in range(2))
        second.press("Train").press("Random")
        first.open_random((2, 200, 200, 1)).press("Train").press("Bumps dataset")
        # Noise that cannot be fitted keeps the solver busy for far longer than this test.
        first.page.get_by_label("Points").select_option("2000")
        first.page.get_by_label("Noise").press("End")
        first.settle()
        click(first, "Solve")
        reach(first, 1)
        click(second, "Solve")
        expect(second.notice).to_contain_text("already training 1 network", timeout=20_000)
        assert epoch(first.press("Stop")) >= 1
        click(second, "Solve")
        assert finish_solving(second).cost < 0.01


def test_the_trained_digits_open_from_an_address_and_train_on(visit):
    visitor = visit("/?network=digits")
    expect(visitor.button("Digits")).to_have_attribute("aria-pressed", "true")
    assert visitor.settle().document["examples"]["held_out"] == 360
    expect(visitor.press("Train").page.locator(".credit")).to_contain_text("Alpaydin")
    assert epoch(visitor.press("Step").reload()) == 1


@pytest.mark.full
def test_large_weights_are_not_hoarded_during_a_run(visitor):
    visitor.open_random((2, 70, 70, 1)).press("Train").press("Circle dataset")
    count = "import(new URL('static/js/transport.js', location.href)).then(({matrices}) => matrices.size)"
    for _ in range(2):
        click(visitor, "Play")
        reach(visitor, 15)
        visitor.press("Pause")
        visitor.press("Undo")
    assert visitor.press("Step").page.evaluate(count) < 25


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (1440, "dark"), (390, "light")])
@pytest.mark.full
def test_train_mode_fits_and_is_accessible(visit, width, scheme):
    visitor = visit(width=width, scheme=scheme).press("Train").press("Spiral dataset").press("Step")
    assert not visitor.accessibility_violations()
    assert not visitor.overflows_sideways()
    if width == 1440:
        for part in (".transport", "#diagram", ".surfaces .plot", ".progress .plot"):
            expect(visitor.page.locator(part)).to_be_in_viewport(ratio=1)
