"""How Play descends on a workspace, and the costs that it plots."""

import math
import time
from dataclasses import astuple, replace

from ...core.evaluation import cost_of
from ...training.descent import descend, penalized_cost
from ...training.options import TrainingOptions, is_perceptron
from ...training.progress import Stopped, TestSet, has_converged
from .run import Run, extended
from .workspace import Workspace


def options_of(workspace: Workspace, solved: bool = False) -> TrainingOptions:
    """Solve takes only λ. Play has what the user chose, or else long plain steps for gates, and Adam for data."""
    if solved:
        return TrainingOptions(workspace.lam)
    chosen = workspace.descent
    shared = TrainingOptions(method="gd", shuffle=chosen.shuffle, fixed_biases=chosen.fixed_biases)
    if is_perceptron(workspace.network):
        return replace(shared, method="perceptron", learning_rate=chosen.perceptron_rate)
    shared = replace(shared, lam=workspace.lam, batch_size=chosen.batch_size, penalty=chosen.penalty)
    gate = workspace.examples.is_truth_table and set(workspace.network.activations) == {"sigmoid"}
    if chosen.method == "gd" or (gate and chosen.method != "adam"):
        return replace(shared, learning_rate=chosen.gd_rate or (3 if gate else 0.3), momentum=chosen.momentum)
    return replace(shared, method="adam", learning_rate=chosen.adam_rate or 0.03)


def signature(options: TrainingOptions) -> str:
    """What a run notes of its options, to tell later whether they have changed."""
    return " ".join(str(float(value) if isinstance(value, int) else value) for value in astuple(options))


def held_out_set(workspace: Workspace) -> TestSet | None:
    examples = workspace.examples
    return (examples.all_inputs[examples.test_rows], examples.y[examples.test_rows]) if examples.held_out else None


def curve_costs(workspace: Workspace, solved: bool = False) -> tuple[float | None, float | None]:
    """The cost that training minimizes, and the data term of the test examples."""
    network, examples, results = workspace.network, workspace.examples, workspace.results
    if not results.cost:
        return None, None
    train, rows = results.cost.total, examples.test_rows
    options = options_of(workspace, solved)
    if (options.penalty, options.lam) != ("l2", workspace.lam):
        train = penalized_cost(network.layers, *examples.training_set(), options)
    return train, cost_of(network, results.outputs.rows(rows), examples.y[rows], 0).total if examples.held_out else None


def is_as_left(workspace: Workspace, cost: float | None) -> bool:
    """Whether the run still tells of what is on show, which has this `cost`: no edit has come between them."""
    run = workspace.run
    if not run or cost is None or run.options != signature(options_of(workspace, run.solved)):
        return False
    plotted = next((value for epoch, value in run.train if epoch == run.position.epoch), math.nan)
    # Inside an epoch the curve has no point to compare with.
    return bool(run.position.row) or math.isclose(plotted, cost, rel_tol=1e-3, abs_tol=1e-12)


class Playing:
    """A descent that goes on from the weights on show. It begins a run, unless it is in the middle of one."""

    def __init__(self, workspace: Workspace) -> None:
        x, y = workspace.examples.training_set()
        options, costs, run = options_of(workspace), curve_costs(workspace), workspace.run
        if run is None or run.solved or not (run.position.epoch or run.position.row):
            run = Run(workspace.network.theta)
        if run is not workspace.run or run.position.epoch < run.since or not is_as_left(workspace, costs[0]):
            # What happens from here is judged against the costs here, whatever was edited.
            epoch = run.position.epoch
            train, test = (
                [] if cost is None else extended(curve, epoch, [cost], epoch)
                for curve, cost in zip((run.train, run.test), costs, strict=True)
            )
            run = replace(run, train=train, test=test, since=epoch)
        self._began_with = workspace
        self._run = replace(run, stopped=None, furthest=None, options=signature(options))
        self._steps = descend(workspace.network, x, y, options, run.position, held_out_set(workspace))
        self._step = next(self._steps, None)
        self._costs: list[float] = []
        self._test_costs: list[float] = []
        self._options = options
        self._stopped: Stopped | None = None if self._step else "diverged"

    @property
    def epoch(self) -> int:
        return self._step.position.epoch if self._step else self._run.position.epoch

    @property
    def has_stopped(self) -> bool:
        return self._stopped is not None

    def advance(self, epochs: int, seconds: float) -> None:
        """Take a step, and go on for that many epochs or seconds."""
        last_epoch, deadline = self.epoch + epochs, time.monotonic() + seconds
        for step in self._steps:
            self._step = step
            self._costs += [] if step.cost is None else [step.cost]
            self._test_costs += [] if step.test_cost is None else [step.test_cost]
            if has_converged(self._options, step.cost):
                self._stopped = "converged"
            if self._stopped or step.position.epoch >= last_epoch or time.monotonic() >= deadline:
                return
        self._stopped = "diverged"

    def workspace(self, out_of_time: bool = False) -> Workspace:
        """Where the descent has got to."""
        run, network = self._run, self._began_with.network
        if self._step:
            train = extended(run.train, run.position.epoch + 1, self._costs, run.since)
            test = extended(run.test, run.position.epoch + 1, self._test_costs, run.since)
            self._run = run = replace(run, position=self._step.position, train=train, test=test)
            self._costs, self._test_costs, network = [], [], network.replace(theta=self._step.theta)
        run = replace(run, stopped=self._stopped or ("time" if out_of_time else None))
        return replace(self._began_with, network=network, run=run)
