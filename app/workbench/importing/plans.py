"""What opening some files would do to the workspace. The Open dialog shows it, and the action carries it out."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from ... import limits
from ...core.network import Network
from ...core.notation import count, shape_name
from ...errors import InputError
from ...formats.options import DataOptions
from ...formats.questions import Findings
from ...formats.tables.arrays import example_names
from ...formats.tables.giveaways import giveaway_note
from ...formats.tables.roles import Roles, places_of
from ...shapes import require_short_names
from ...training.choosing import Kind, likely_kind
from ..state.built_in import held_out_rows, is_built_in, own_lambda, with_random_weights
from ..state.document import View
from ..state.store import MatrixCache
from ..state.workspace import Workspace
from .own_table import OwnTable
from .pairing import (
    fresh_network,
    in_the_same_units,
    with_data,
    with_network,
    without_borrowed_names,
    without_last_inputs,
)
from .uploads import Fresh, IncomingFile
from .work_file import is_work, read_work, table_in

_LAYER_FILE = re.compile(r"(?:theta|θ|w|b)_?\d*", re.I)
_REGRESSIONS = {"class": "logistic regression", "number": "linear regression"}
_TEST_SHARE, _ROWS_TO_SPARE_SOME = 0.2, 50
_HOW_TO_JOIN = "Open one of them, or name each for its matrix: Theta1, Theta2, …, X and y"


@dataclass
class Plan:
    """`workspace` is None while a question is open or something is wrong."""

    incoming_files: list[IncomingFile]
    workspace: Workspace | None = None
    outcome: str = ""
    error: str = ""
    kind: Kind | None = None
    offers: dict[Fresh, str] = field(default_factory=dict)
    """The networks that the data could be given, in words."""
    fresh: Fresh | None = None
    needs_a_look: bool = False
    remark: str | None = None
    may_standardize: bool = False
    needs_table: bool = False
    """Whether the browser should send the table on the page as well, if it has it."""


def plan_opening(incoming_files: list[IncomingFile], current: Workspace, cache: MatrixCache) -> Plan:
    plan = Plan(incoming_files)
    try:
        if all(incoming.file for incoming in incoming_files):
            _fill(plan, current, cache)
        if work := plan.workspace:
            require_short_names(work.network)
            # After a restart the page sends all its matrices in one request, however well their file was packed.
            size = sum(matrix.nbytes for matrix in (work.examples.x, work.examples.y, *work.network.theta))
            limits.BODY_BYTES.check(size, "At 8 bytes a number, this work", "file")
    except InputError as error:
        plan.workspace, plan.error = None, str(error)
    return plan


def _fill(plan: Plan, current: Workspace, cache: MatrixCache) -> None:
    first, *others = plan.incoming_files
    if first.file and not others and is_work(first.file):
        plan.workspace, plan.outcome = read_work(first.file, cache), "The saved work is back as it was."
        if table := plan.workspace.examples.table:
            plan.workspace = plan.workspace.with_examples(table=table.model_copy(update={"key": first.key}))
        return
    _join(plan.incoming_files)
    weights = _holder(plan.incoming_files, "network", "weights")
    examples = _holder(plan.incoming_files, "data", "examples")
    if weights:
        weights.read_network()
    if weights and weights.network and examples:
        _open_both(plan, current, weights.network, examples)
    elif weights and weights.network:
        _open_network(plan, current, weights.network)
    elif examples and not weights:
        _open_examples(plan, current, examples)
    if examples and (data := examples.data):
        plan.needs_a_look |= bool(data.columns or data.notes) or data.y is None
        plan.outcome += " They have no target, so there are predictions but no cost." * (data.y is None)


def _join(incoming_files: list[IncomingFile]) -> None:
    """Files that are named for one matrix each are read as one."""
    by_stem = {incoming.file.stem: incoming for incoming in incoming_files if incoming.file}
    if len(by_stem) < len(incoming_files):
        return
    layers = [incoming for stem, incoming in sorted(by_stem.items()) if _LAYER_FILE.fullmatch(stem)]
    if len(layers) > 1:
        layers[0].take(layers[1:], "network")
    for x, *y in example_names(by_stem):
        if y:
            by_stem[x].take([by_stem[y[0]]], "data")


def _holder(incoming_files: list[IncomingFile], holding: str, noun: str) -> IncomingFile | None:
    """The file to take the weights or the examples from. One that holds nothing else comes before a workspace."""
    found = [incoming for incoming in incoming_files if incoming.holds == {holding}]
    found = found or [incoming for incoming in incoming_files if holding in incoming.holds]
    if len(found) > 1:
        names = " and ".join(incoming.names for incoming in found[:2])
        raise InputError(f"{names} both hold {noun}. {_HOW_TO_JOIN}")
    return found[0] if found else None


def _open_both(plan: Plan, current: Workspace, network: Network, incoming: IncomingFile) -> None:
    incoming.read_examples(network)
    if data := incoming.data:
        plan.workspace = with_data(current, network, data, incoming.record)
        plan.outcome = f"The {shape_name(network.sizes)} network takes the {count(len(data.x), 'example')}."


def _open_network(plan: Plan, current: Workspace, network: Network) -> None:
    """The examples on the page stay if they fit. A table is read for the network, as if it had come with it."""
    kept = next((incoming for incoming in plan.incoming_files if incoming.choices.on_page), None)
    plan.needs_table = not kept and current.examples.table is not None
    plan.outcome = f"The {shape_name(network.sizes)} network has no examples yet: open a data file next."
    if len(current.examples) and not (kept and kept.choices.put_aside):
        try:
            plan.workspace = _with_examples_on_page(current, network, kept)
        except InputError as error:
            plan.outcome = f"{error.cause}, so the examples are put aside. Open data that fits, or undo."
        else:
            examples = count(len((plan.workspace or current).examples), "example")
            plan.outcome = f"The {shape_name(network.sizes)} network keeps the {examples} on the page."
            return
    plan.workspace = replace(Workspace.of_network(network), lam=own_lambda(current), view=View(mode=current.view.mode))


def _with_examples_on_page(current: Workspace, network: Network, kept: IncomingFile | None) -> Workspace | None:
    """None while a question about the table is open."""
    record = current.examples.table
    if not (kept and kept.file and record and (own := OwnTable(current, table_in(kept.file, record))).is_whole):
        has_categories = any(column.categories for column in current.network.columns or ())
        if has_categories and not network.inputs and network.sizes[0] == current.network.sizes[0]:
            raise InputError("The network does not say where it takes categories unless it is opened with their table")
        return with_network(current, network)
    table, rows = own.as_edited()
    said: dict[Any, Any] = {**record.options, **record.roles, **kept.choices.for_data}
    kept.take_examples(table, DataOptions(network=network, **said), rows)
    if kept.error:
        raise InputError(kept.error)
    return with_data(current, network, kept.data, record) if kept.data else None


def _open_examples(plan: Plan, current: Workspace, incoming: IncomingFile) -> None:
    """They are read for the network on the page. Unless that is kept, they are read again as a new problem."""
    network = without_borrowed_names(current, current.network)
    incoming.read_examples(without_last_inputs(network, len(current.examples.features)))
    data, kept = incoming.data, None
    try:
        kept = data and in_the_same_units(current, with_data(current, network, data, incoming.record))
    except InputError as error:
        plan.outcome = f"{error.cause}. " if _is_own(current) else ""
    likely: Fresh = "no" if (kept or not data) and _is_for_page(current, incoming) else "network"
    plan.offers = {"network": "a fresh network", "regression": "a regression"}
    if kept or likely == "no":
        plan.offers["no"] = "the network on the page"
    plan.fresh = incoming.choices.fresh if incoming.choices.fresh in plan.offers else likely
    if plan.fresh != "no":
        _open_as_new_problem(plan, current, incoming)
    elif kept:
        shape, examples = shape_name(network.sizes), count(len(kept.examples), "example")
        plan.workspace, plan.outcome = kept, f"The {shape} network on the page takes the {examples}."


def _is_for_page(current: Workspace, incoming: IncomingFile) -> bool:
    """Whether examples that were read for the network on the page are likely to be meant for it."""
    roles, data = incoming.roles, incoming.data
    may_have_target = roles and roles.options.target is None and len(roles.inputs) > 1
    if data and data.y is None and not may_have_target:
        return True  # A fresh network could learn nothing from them.
    # A built-in network that was only edited says little about how a file is meant.
    is_own = _is_own(current) or (bool(data and data.y is not None) and not is_built_in(current))
    return is_own and (_has_names_or_width(roles) if roles else bool(data))


def _has_names_or_width(roles: Roles) -> bool:
    """A table is for a network if it has most of its names, or its width. Other names mean another problem."""
    network, obstacle = roles.options.network, roles.findings.obstacle
    if any(roles.of(column) != role for column, role in roles.said.items()):
        return False
    shared = sum(place is not None for place in places_of(roles.wanted_names, roles.table.names))
    has_other_names = network and network.columns and roles.table.named and not shared
    has_width = roles.excess(roles.inputs) == 0 or (obstacle is not None and obstacle.field == "target")
    return roles.by_name or 2 * shared > len(roles.wanted) or (has_width and not has_other_names)


def _open_as_new_problem(plan: Plan, current: Workspace, incoming: IncomingFile) -> None:
    incoming.findings = Findings()
    incoming.read_examples(None)
    if not (data := incoming.data):
        return
    if data.y is None:
        raise InputError(f"{plan.outcome}A fresh network needs a target to learn. Choose one, or add y")
    plan.kind = None if data.y.dtype.kind in "OU" else incoming.choices.kind or likely_kind(data.y)
    kind = plan.kind or "class"
    plan.offers["regression"] = _REGRESSIONS[kind]
    fresh = fresh_network(data.x, data.y, kind, hidden=plan.fresh == "network").replace(name=incoming.title)
    plan.needs_a_look, plan.remark = True, giveaway_note(data)
    examples, output = count(len(data.x), "example"), " and a linear output" if kind == "number" else ""
    plan.outcome += f"The {examples} get a fresh {shape_name(fresh.sizes)} network, with random weights{output}."
    # A λ that suited standardized inputs says nothing about another problem.
    before = replace(current, lam=0.0) if current.examples.standardization else current
    _prepare_for_training(plan, with_data(before, fresh, data, incoming.record), incoming)


def _prepare_for_training(plan: Plan, workspace: Workspace, incoming: IncomingFile) -> None:
    """A regression starts as the course fits it, to every row and in the file's units, and so gives the same θ."""
    choices, rows = incoming.choices, len(workspace.examples)
    by_default = plan.fresh == "network" and workspace.examples.table is not None
    if by_default and rows >= _ROWS_TO_SPARE_SOME if choices.hold_out is None else choices.hold_out:
        held_out = held_out_rows(rows, _TEST_SHARE)
        workspace = replace(workspace, examples=workspace.examples.split(held_out, workspace.results.targets))
        plan.outcome += f" {held_out:,} of them {'is' if held_out == 1 else 'are'} held out to test."
    standard = workspace.fitting_standardization()
    plan.may_standardize = any(map(standard.changes, range(workspace.examples.inputs)))
    if plan.may_standardize and (by_default if choices.standardize is None else choices.standardize):
        workspace = with_random_weights(workspace.with_examples(standardization=standard), 1)
        plan.outcome += " The inputs are standardized."
    plan.workspace = replace(workspace, origin=workspace.raw_network)


def _is_own(workspace: Workspace) -> bool:
    """A built-in network says nothing about how a user's file is meant."""
    return not (isinstance(workspace.origin, str) or is_built_in(workspace))
