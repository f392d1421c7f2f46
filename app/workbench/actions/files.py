"""Actions that bring in a user's own weights and examples."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from ...checking.label_shift import better_label_shift
from ...core.labels import classes_of
from ...errors import InputError
from ...figures.printing.numbers import rounded, score_text
from ..importing.plans import Plan, plan_opening
from ..importing.served import served_work
from ..importing.uploads import Choices, IncomingFile
from ..state.workspace import Workspace
from .base import Action, Context


class OpenFiles(Action, name="open_files"):
    """The files come with the request, in this order, or else are known by their hashes."""

    files: Annotated[list[Choices], Field(min_length=1, max_length=100)]

    def plan(self, workspace: Workspace, context: Context) -> Plan:
        contents = dict(enumerate(upload.content for upload in context.files))
        incoming_files = [IncomingFile.of(choices, contents.get(index)) for index, choices in enumerate(self.files)]
        return plan_opening(incoming_files, workspace, context.cache)

    def apply(self, workspace: Workspace, context: Context) -> Workspace:
        plan = self.plan(workspace, context)
        if plan.workspace is None:
            obstacles = [incoming.findings.obstacle for incoming in plan.incoming_files if incoming.findings.obstacle]
            raise InputError(plan.error) if plan.error else obstacles[0]
        context.notice = plan.outcome + _score(plan.workspace)
        return replace(plan.workspace, opened_from=None)


class OpenServed(Action, name="open_served"):
    token: str

    def apply(self, workspace: Workspace, context: Context) -> Workspace:
        return served_work(self.token, context.cache)


class ShiftLabels(Action, name="shift_labels"):
    """Each label moves to the output unit `shift` places on. The examples keep their labels."""

    shift: Annotated[int, Field(ge=-1, le=1)]

    def apply(self, workspace: Workspace, context: Context) -> Workspace:
        network, origin = workspace.network, workspace.origin
        if network.sizes[-1] < 2:
            raise InputError("Labels can be shifted only among several output units")
        classes = classes_of(network)[-self.shift :] + classes_of(network)[: -self.shift]
        # Reset keeps the examples, so the network that it returns to must read them the same way.
        if not isinstance(origin, str) and origin.sizes[-1] == len(classes):
            origin = origin.replace(classes=classes)
        y = np.roll(workspace.examples.y, self.shift, axis=1)
        return replace(
            workspace,
            network=network.replace(classes=classes),
            examples=replace(workspace.examples, y=y),
            origin=origin,
        )


def _score(workspace: Workspace) -> str:
    """With many examples the cost panel is out of sight, and J is what the user came for."""
    if workspace.results.cost is None:
        return ""
    results, rows = workspace.results, workspace.examples.training_rows
    score = f" J = {rounded(workspace.results.cost.total, 6)}, with {score_text(results.score(rows))}"
    if better_label_shift(workspace.network, workspace.results.outputs, workspace.examples.y):
        score += ". The labels look off by one; the cost panel can shift them"
    return f"{score}."
