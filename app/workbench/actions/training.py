"""Training to watch. Play asks for one short round after another; Solve runs L-BFGS, and restarts it if stuck."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from ... import limits
from ...errors import InputError
from ...training.descent import Position
from ...training.options import is_perceptron
from ...training.solver import Solver
from ..state.playing import Playing, held_out_set, options_of, signature
from ..state.run import Run, thinned
from ..state.workspace import Workspace
from .base import Action, Context, Glimpse

# Slices run in the web process, where others' edits wait behind them.
_SLICE_SECONDS = 0.005
# Where frames come slowly a round has fewer, so that its digits and any edit are not kept waiting.
_ROUND_SECONDS = 0.1
_ITERATIONS, _FRAME_SECONDS = 2_000, 0.1
# Frames grow rarer for large networks, so that sending their weights stays a small part of the work.
_WEIGHTS_PER_SECOND = 500_000


class Descend(Action, name="descend"):
    """Up to `epochs` more epochs, shown in up to `frames` frames. `played` is how many seconds ago Play was pressed."""

    trains = True

    epochs: Annotated[int, Field(ge=1, le=1000)] = 1
    frames: Annotated[int, Field(ge=1, le=12)] = 1
    played: float = 0.0

    def stream(self, workspace: Workspace, context: Context) -> Iterator[Workspace | Glimpse]:
        playing, reply_due = Playing(workspace), time.monotonic() + _ROUND_SECONDS
        shares = np.array_split(range(self.epochs), min(self.frames, self.epochs))
        for frame, epochs in enumerate(shares, 1):
            playing.advance(len(epochs), _SLICE_SECONDS)
            if frame == len(shares) or playing.has_stopped or time.monotonic() >= reply_due:
                break
            yield Glimpse(playing.workspace())
        yield playing.workspace(out_of_time=self.played >= limits.TRAINING_SECONDS.value)


class Solve(Action, name="solve"):
    trains = replies_many_times = True

    def stream(self, workspace: Workspace, context: Context) -> Iterator[Workspace | None]:
        return solving(workspace)


class Rewind(Action, name="rewind"):
    """Back to the weights that the run started from."""

    def apply(self, workspace: Workspace, context: Context) -> Workspace:
        theta = workspace.run.start if workspace.run else workspace.network.theta
        return replace(workspace, network=workspace.network.replace(theta=theta), run=None)


def solving(workspace: Workspace) -> Iterator[Workspace | None]:
    """The best weights so far, a few times a second, and between them None whenever others could have a turn."""
    network, (x, targets) = workspace.network, workspace.results.training_examples()
    if is_perceptron(network):
        raise InputError("Solve needs a gradient, and step units have none", advice="Press Play, or make them sigmoid.")
    options = replace(options_of(workspace, solved=True), iterations=_ITERATIONS, seconds=limits.TRAINING_SECONDS.value)
    frame_due = slice_due = 0.0
    for progress in Solver(network, x, targets, options, held_out_set(workspace), thorough=True).solve(fresh=False):
        if progress.stopped or time.monotonic() >= frame_due:
            run = Run(
                network.theta,
                Position(len(progress.history) - 1),
                thinned(list(enumerate(progress.history))),
                thinned(list(enumerate(progress.test_history))),
                solved=True,
                restarts=progress.restarts,
                stopped=progress.stopped,
                options=signature(options_of(workspace, solved=True)),
            )
            yield replace(workspace, network=network.replace(theta=progress.theta), run=run)
            frame_due = time.monotonic() + max(_FRAME_SECONDS, network.weight_count / _WEIGHTS_PER_SECOND)
        elif time.monotonic() >= slice_due:
            yield None
        else:
            continue
        slice_due = time.monotonic() + _SLICE_SECONDS
