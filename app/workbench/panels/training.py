"""Train mode: the settings of a run, its cost curves, and the choice of data."""

import math
from functools import cache
from typing import Any

from ...core.scores import Score
from ...datasets import DATASETS, MOST_CLASSES
from ...datasets.features import FEATURES
from ...errors import InputError
from ...figures.pictures import Canvas
from ...figures.plots.curves import cost_curves, scatter_preview
from ...figures.plots.surfaces import Painter
from ...figures.printing.numbers import rounded, trivial_text
from ...figures.printing.templating import render_macro
from ...training.advice import Adviser, Remedies, are_large, symmetry_warnings
from ...training.options import is_perceptron, require_method
from ...training.progress import EXPLANATIONS, UNFINISHED
from ..state.built_in import dataset_work, trained_digits
from ..state.document import Sampling
from ..state.playing import curve_costs, is_as_left, options_of
from ..state.run import Run
from ..state.workspace import Workspace
from .frame import Frame
from .pictures import canvas_of

_BATCH_SIZES = [1, 5, 10, 30, 100, 300]
_SPEEDS = [2, 10, 30, 100, 300, 1000]
_COUNTS = [20, 50, 100, 200, 300, 500, 1000, 2000]
_FITTED = 0.99


def settings_panel(workspace: Workspace, frame: Frame) -> dict[str, Any] | None:
    if "train" not in (workspace.view.mode, *frame.modes):
        return None
    options = options_of(workspace)
    return {
        "options": options,
        "rate_step": float(f"1e{math.floor(math.log10(options.rate))}"),
        "batch_sizes": sorted({*_BATCH_SIZES, options.batch_size or 1}),
        "speeds": sorted({*_SPEEDS, workspace.view.speed}),
    }


def progress_panel(workspace: Workspace, frame: Frame) -> dict[str, Any] | None:
    if "train" not in (workspace.view.mode, *frame.modes):
        return None
    network, examples, results = workspace.network, workspace.examples, workspace.results
    run = workspace.run or Run(network.theta)
    scores = [
        results.score(rows) if len(examples.y[rows]) else Score()
        for rows in (examples.training_rows, examples.test_rows)
    ]
    costs = curve_costs(workspace, run.solved)
    as_left = is_as_left(workspace, costs[0])
    return {
        "run": run,
        "curves": cost_curves(run.train, run.test, run.position.epoch),
        "costs": costs,
        "accuracy": [part.accuracy for part in scores],
        "trivial": _beside_the_trivial(workspace, scores[1]),
        "invitation": _invitation(workspace, scores[0].accuracy),
        "remark": _why_it_stopped(run) if as_left else "",
        "warnings": _warnings(workspace, frame, scores[0], run if as_left else None)[:2],
    }


def moving_curves(workspace: Workspace, frame: Frame) -> list[str]:
    run = workspace.run or Run(workspace.network.theta)
    return [render_macro("figures/plot.svg", "costs", cost_curves(run.train, run.test, run.position.epoch))]


def data_panel(workspace: Workspace, frame: Frame) -> dict[str, Any] | None:
    if workspace.view.mode != "train":
        return None
    sampling = workspace.examples.sampling
    return {
        "previews": _previews(),
        "dataset": DATASETS.get(sampling.dataset) if sampling else None,
        "counts": sorted({*_COUNTS, sampling.count}) if sampling else [],
        "class_counts": range(2, MOST_CLASSES + 1),
        "features": list(FEATURES) if _may_derive(workspace) else [],
        "has_large_inputs": _shows_large_inputs(workspace),
    }


def _shows_large_inputs(workspace: Workspace) -> bool:
    """Not while there are blanks, since it would hint at their values."""
    examples = workspace.examples
    return not workspace.unrevealed.places and are_large(examples.all_inputs[examples.training_rows])


def _beside_the_trivial(workspace: Workspace, test: Score) -> str:
    if not workspace.examples.held_out:
        return ""
    trivial = trivial_text(workspace.results.trivial_score)
    return f"In test, {trivial}." if test.rmse is None else f"In test, RMSE is {rounded(test.rmse)}; {trivial}."


def _may_derive(workspace: Workspace) -> bool:
    """Derived inputs are made of x₁ and x₂, so those must be measurements: no pixels, and no category's 0s and 1s."""
    columns = [column for column in workspace.network.columns or () for _ in column.inputs]
    measured = all(column.role == "input" for column in columns[:2]) and not canvas_of(workspace)
    return bool(workspace.examples.features) or (workspace.examples.inputs >= 2 and measured)


def _why_it_stopped(run: Run) -> str:
    if run.stopped is None:
        return ""
    tried = f" This is the best of {run.restarts + 1} starts." * bool(run.restarts)
    go_on = f" Press {'Solve' if run.solved else 'Play'} to go on." * (run.stopped in UNFINISHED)
    return EXPLANATIONS[run.stopped] + tried + go_on


def _warnings(workspace: Workspace, frame: Frame, fit: Score, run: Run | None) -> list[str]:
    """A `run` is given only while it tells of the weights on show, so advice goes once it has been taken."""
    try:
        require_method(workspace.network, options_of(workspace).method)
    except InputError as error:
        return [str(error)]
    if run is None:
        return symmetry_warnings(workspace.network)
    examples = workspace.examples
    # The switch is in Data, which a figure or an embed lacks.
    has_data_panel = frame.controls and not (frame.prefix or frame.modes)
    has_switch = has_data_panel and not examples.standardization and _shows_large_inputs(workspace)
    remedies = Remedies("press Reset", "press Random", "tick Standardize the inputs" if has_switch else None)
    adviser = Adviser(workspace.network, *examples.training_set(), fit, options_of(workspace, run.solved), remedies)
    train, test = (
        [point for point in curve if run.since <= point[0] <= run.position.epoch] for curve in (run.train, run.test)
    )
    return adviser.notes(train, run.stopped, test)


def _invitation(workspace: Workspace, accuracy: float | None) -> list[str]:
    """Lines to stand where the curves will."""
    if not len(workspace.examples.y):
        return ["There is nothing to learn from yet.", "Choose a dataset, or add examples."]
    if workspace.network.has_steps and not is_perceptron(workspace.network):
        return ["Layers of step units cannot learn."]
    if accuracy is not None and accuracy > _FITTED:
        return ["These weights already fit the examples.", "Press Random, then Play, to watch it learn."]
    return ["Press Play to watch the cost fall."]


@cache
def _previews() -> list[tuple[str, str, object]]:
    """Each dataset's id and name, with dots or a picture."""
    previews: list[tuple[str, str, object]] = []
    for entry in DATASETS.values():
        if entry.image:
            digit = trained_digits().examples.x[trained_digits().examples.y[:, 3] == 1][:1]
            previews.append((entry.id, entry.id.capitalize(), Canvas(entry.image[0], "rows").ink(digit, 1)))
        else:
            work = dataset_work(
                Workspace.of_preset("xor"), Sampling(dataset=entry.id, count=400 if entry.regression else 160, noise=0)
            )
            dots = scatter_preview(Painter(work.network, work.examples.y, 0), work.examples.x[:, -2:])
            previews.append((entry.id, entry.title, dots))
    return previews
