"""Actions that choose the data: a dataset, its options, the test split, how the inputs are fed, and a λ for it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ... import limits
from ...core.labels import encode
from ...core.notation import spell
from ...datasets import dataset
from ...datasets.features import Feature
from ...errors import InputError
from ...training.choosing import choosing_lambda
from ...training.options import require_method
from ..state.built_in import (
    DIGITS,
    dataset_work,
    held_out_rows,
    outputs_for,
    sample_of,
    sampling_for,
    trained_digits,
    with_feature,
)
from ..state.document import Index
from ..state.workspace import Workspace
from .base import Action, Context
from .structure import RemoveUnit

_CHOOSING_SECONDS = 20


class OpenDataset(Action, name="open_dataset"):
    id: str

    def apply(self, workspace: Workspace, context: Context) -> Workspace:
        if workspace.examples.sampling and workspace.examples.sampling.dataset == self.id:
            return workspace
        if dataset(self.id).id == DIGITS:
            return trained_digits().looking_at(mode=workspace.view.mode)
        return dataset_work(workspace, sampling_for(self.id, workspace.examples.sampling))


class TuneDataset(Action, name="tune_dataset"):
    """New points from the same dataset. The network stays as it is, unless it no longer fits them."""

    count: Index | None = None
    noise: float | None = None
    seed: Index | None = None
    classes: Index | None = None

    def apply(self, workspace: Workspace, context: Context) -> Workspace:
        if workspace.examples.sampling is None:
            raise InputError("Choose a dataset first")
        sampling = workspace.examples.sampling.model_copy(update=self.model_dump(exclude_none=True))
        sample, network = sample_of(sampling), workspace.network
        unedited = dataset_work(workspace, workspace.examples.sampling).examples
        if not (np.array_equal(unedited.x, workspace.examples.x) and np.array_equal(unedited.y, workspace.examples.y)):
            context.notice = "New points replaced the examples that you had edited. Undo brings them back."
        needed = sample.x.shape[1], outputs_for(sample), sample.classes
        if network.classes and network.sizes[-1] == needed[1] and set(network.classes) != set(sample.classes or ()):
            network = network.replace(classes=sample.classes)  # Renamed classes keep their places.
        if (workspace.examples.inputs, network.sizes[-1], network.classes) != needed:
            return dataset_work(workspace, sampling)
        rows = len(sample.x)
        limits.check_size(network.sizes, rows)
        y, held_out = encode(network, sample.y, rows).y, held_out_rows(rows, workspace.examples.test_share)
        return workspace.with_examples(x=sample.x, y=y, held_out=held_out, sampling=sampling, places=None)


class Split(Action, name="split"):
    held_out: Index

    def apply(self, workspace: Workspace, context: Context) -> Workspace:
        if workspace.examples.is_truth_table:
            raise InputError("Every row of a truth table is trained on; switch to examples to hold some out")
        return replace(workspace, examples=workspace.examples.split(self.held_out, workspace.results.targets))


class Standardize(Action, name="standardize"):
    on: bool

    def apply(self, workspace: Workspace, context: Context) -> Workspace:
        if workspace.examples.is_truth_table:
            raise InputError("A truth table's inputs are 0 and 1, and stay so")
        changed = workspace.standardized(workspace.fitting_standardization() if self.on else None)
        units = "standardized inputs" if self.on else "the inputs in their own units"
        context.notice = f"The first layer's weights are now for {units}. " + spell("{h} is the same")
        context.notice += ", but the penalty on them is not." if workspace.lam else "."
        return changed


class ChooseLambda(Action, name="choose_lambda"):
    """By validation within the training examples, so that the test ones stay a fair test."""

    trains = replies_many_times = True

    def stream(self, workspace: Workspace, context: Context) -> Iterator[Workspace | None]:
        require_method(workspace.network, "lbfgs")
        x, targets = workspace.results.training_examples()
        steps = choosing_lambda(workspace.network, x, targets, min(_CHOOSING_SECONDS, limits.TRAINING_SECONDS.value))
        said = ""
        try:
            while words := next(steps):
                context.notice = f"Now {words}…"
                yield None if words == said else workspace
                said = words
        except StopIteration as end:
            context.result = {"chosen": end.value}
            context.notice = f"λ = {end.value:g} did best on training examples set aside in turn. Press Solve or Play."
            yield replace(workspace, lam=end.value)


class ToggleFeature(Action, name="toggle_feature"):
    feature: Feature

    def apply(self, workspace: Workspace, context: Context) -> Workspace:
        if self.feature not in workspace.examples.features:
            return with_feature(workspace, self.feature)
        unit = workspace.examples.inputs + workspace.examples.features.index(self.feature) + 1
        without = RemoveUnit(layer=1, unit=unit).change(workspace)
        if without.network.inputs == ("x₁", "x₂"):
            return replace(without, network=without.network.replace(inputs=None))
        return without
