"""Brings a network and examples together when only one of them is new."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import limits
from ...core.columns import Column
from ...core.labels import class_indices, classes_of, encode, is_one_hot
from ...core.maths import Matrix
from ...core.network import Network
from ...core.notation import count, quote
from ...core.random import blank_network, randomized
from ...core.reshape import remove_unit
from ...errors import InputError
from ...formats import Data
from ...formats.tables.roles import Roles, are_placeholders, places_of
from ...training.choosing import Kind
from ..state.built_in import own_lambda
from ..state.document import TableFile, View
from ..state.examples import Examples
from ..state.workspace import Workspace

_LISTED_GAPS = 20


def labels_of(workspace: Workspace) -> NDArray[Any]:
    """The examples' labels where each has one class, else their rows of targets."""
    network, y = workspace.network, workspace.examples.y
    if network.picks_one_class and is_one_hot(y):
        return np.array(classes_of(network), dtype=object)[class_indices(y)]
    return y


def with_network(workspace: Workspace, network: Network) -> Workspace:
    """The same examples under new weights for the raw x. Raises InputError if they do not fit."""
    old, examples, given = workspace.network, workspace.examples, network
    features = examples.features if network.sizes[0] == old.sizes[0] else ()
    x, wanted = examples.x, (network.inputs or ())[: network.sizes[0] - len(features)]
    _require_inputs(network, examples.inputs + len(features))
    places = places_of(wanted, () if examples.is_truth_table else (old.inputs or ())[: examples.inputs])
    if None in places and set(places) != {None} and not are_placeholders(wanted):
        raise InputError(f"The network takes {quote(wanted[places.index(None)])}, which the examples lack")
    if None not in places and places != [*range(len(places))]:
        x = x[:, np.array(places)]
    if old.inputs and not network.inputs:
        network = network.replace(inputs=old.inputs[: network.sizes[0]])
    if not network.columns and (network.inputs, network.sizes[0]) == (old.inputs, old.sizes[0]):
        network = network.replace(columns=old.columns)
    network, y = _carried_targets(workspace, network)
    view = View(mode=workspace.view.mode, row=workspace.view.row, pixels=workspace.view.pixels, axes=_telling_axes(x))
    examples = replace(examples, x=x, y=y, features=features, standardization=None)
    paired = replace(workspace, network=network, examples=examples, view=view, run=None, made_by="user")
    return replace(paired, origin=_with_names_as(given, network), made_by=given.made_by or "user").as_noted()


def with_data(workspace: Workspace, network: Network, data: Data, file: TableFile | None = None) -> Workspace:
    """New examples for a network, with what is known of their table's `file`. Raises InputError if they do not fit."""
    given = network
    same_inputs = (network.sizes[0], len(data.inputs)) == (workspace.network.sizes[0], workspace.examples.inputs)
    features = workspace.examples.features if same_inputs else ()
    _require_inputs(network, len(data.inputs) + len(features))
    limits.check_size(network.sizes, len(data.x))
    data = data.read_for(without_last_inputs(network, len(features)))
    if data.named and network.inputs != (*data.inputs, *features):
        network = network.replace(inputs=[*data.inputs, *features], columns=None)
    network = data.remembered_by(network)
    network, y = (network, np.empty((0, network.sizes[-1]))) if data.y is None else _encoded(network, data.y)
    view = View(mode=workspace.view.mode, axes=_telling_axes(data.x))
    origin, examples = _with_names_as(given, network), Examples(data.x, y, features=features)
    paired = Workspace(network, examples, origin, own_lambda(workspace), view, made_by=given.made_by or "user")
    if file and data.roles and data.rows is not None:
        file = _as_paired(file, data.roles, input_columns_of(paired))
        paired = paired.with_examples(table=file, places=data.rows[:, None].astype(float))
    return paired.as_noted()


def _as_paired(file: TableFile, roles: Roles, columns: list[Column]) -> TableFile:
    """With the places of the network's `columns` and targets in the table, and which of their cells were filled."""
    place, inputs, gaps = {values: at for at, values in enumerate(roles.table.columns)}, {}, {}
    for column, values in zip(columns, roles.inputs, strict=False):
        inputs[column.name] = place[values]
        if column.role == "input" and values.gaps:
            needs_rows = values.gaps <= _LISTED_GAPS or (values.numbers == column.fill).any()
            gaps[column.name] = np.flatnonzero(np.isnan(values.numbers)).tolist() if needs_rows else None
    return file.model_copy(update={"inputs": inputs, "targets": [*map(place.get, roles.targets)], "gaps": gaps})


def input_columns_of(workspace: Workspace) -> list[Column]:
    network = workspace.network
    columns = network.columns or map(Column, map(workspace.input_name, range(network.sizes[0])))
    return [column for column in columns if column.inputs]


def without_borrowed_names(workspace: Workspace, network: Network) -> Network:
    """The page shows a network under its examples' names and classes. They become its own only once it has changed."""
    origin = workspace.origin
    if isinstance(origin, Network) and workspace.raw_network.computes_as(origin):
        return _with_names_as(origin, network)
    return network


def in_the_same_units(current: Workspace, new: Workspace) -> Workspace:
    """The weights on the page are for its inputs as they are standardized now, and so new rows must be."""
    assert isinstance(new.origin, Network)
    # Over a truth table, a network that notes its standardization was shown raw. Pairing has now converted it.
    standard = current.examples.standardization or new.examples.standardization
    standardized = replace(new.with_examples(standardization=standard), origin=current.origin)
    return replace(standardized, origin=_with_names_as(new.origin, standardized.raw_network))


def _with_names_as(given: Network, paired: Network) -> Network:
    """`paired` without what it took from its examples."""
    paired = paired.replace(classes=given.classes, multilabel=given.multilabel)
    return paired if given.columns else paired.replace(inputs=given.inputs, columns=None)


def _telling_axes(x: Matrix) -> list[int]:
    """The first two inputs that are more than 0 or 1, since a category's would put all examples on four dots."""
    return [*np.isin(x[:1000], (0, 1)).all(axis=0).argsort(kind="stable").tolist(), 1][:2]


def without_last_inputs(network: Network, derived: int) -> Network:
    """What reads a table: the derived inputs are no columns of it."""
    for _ in range(derived):
        network = remove_unit(network, 1, network.sizes[0])
    return network


def fresh_network(x: Matrix, y: NDArray[Any], kind: Kind, hidden: bool) -> Network:
    """Random weights between these inputs and targets, with one hidden layer or none."""
    inputs, outputs, classes = x.shape[1], y[0].size if y.ndim > 1 else 1, None
    if kind == "class" and y.ndim == 1:
        classes = np.unique(y).tolist()
        if len(classes) == 1:
            raise InputError("Every example has the same class. Choose another target")
        outputs = len(classes) if len(classes) > 2 else 1
    sizes = (inputs, *[min(max(inputs + 1, 4), 25)] * hidden, outputs)
    limits.check_size(sizes, len(x))
    blank = blank_network(sizes, [*["sigmoid"] * hidden, "sigmoid" if kind == "class" else "linear"])
    return randomized(blank, 1).replace(classes=classes)


def _require_inputs(network: Network, given: int) -> None:
    if network.sizes[0] != given:
        raise InputError(f"The network takes {count(network.sizes[0], 'input')} but the examples have {given:,}")


def _carried_targets(workspace: Workspace, network: Network) -> tuple[Network, Matrix]:
    """The page's targets for another network's outputs: by label if they have labels, and else as they stand."""
    old, y = workspace.network, workspace.examples.y
    if not len(y):
        return network, np.empty((0, network.sizes[-1]))
    same_outputs = network.sizes[-1] == old.sizes[-1]
    if same_outputs and network.multilabel is None and network.activations[-1] != "softmax":
        network = network.replace(multilabel=old.multilabel)
    if same_outputs and old.classes in (None, network.classes):
        return network, y
    try:
        return _encoded(network, labels_of(workspace))
    except InputError:
        # Too few of the classes occur to tell their order, which the old network knew.
        if network.classes or not same_outputs:
            raise
        return _encoded(network.replace(classes=old.classes), labels_of(workspace))


def _encoded(network: Network, labels: NDArray[Any]) -> tuple[Network, Matrix]:
    """The network with what the labels tell of its outputs, and the labels as its targets."""
    targets, outputs = encode(network, labels, len(labels)), network.sizes[-1]
    if targets.classes is None:
        return network, targets.y
    if network.is_regression and outputs == 1:
        raise InputError("The network's output is a number, but the examples' labels are text")
    names_outputs = outputs > 1 and labels.size == len(labels)
    classes = targets.classes if names_outputs or targets.classes != classes_of(network) else network.classes
    return network.replace(classes=classes, multilabel=not targets.rivals), targets.y
