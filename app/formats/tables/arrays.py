"""Examples that come as arrays X and y, in one file or in a file each."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ...core.arrays import require_finite
from ...core.notation import count, listing, quote
from ...errors import InputError
from ..cells import Tabular
from ..contents import METADATA, UNREADABLE, Array, Variables
from ..options import DataOptions
from ..questions import Findings, OpenQuestion, as_list
from ..weights.layers import numeric
from .data import Data, Reader, numbered_inputs, whole_if_possible
from .guesses import is_id
from .table import Table, read_table, table_of
from .values import text_of

_X = re.compile(r"(|\w+[._])x(|_?(?:train|test|val|valid|cv|data)|_\w+)", re.I)
_LABELS = re.compile(r"y(?:|_\w+|train|test)|labels?|targets?", re.I)
_PAIRS = (("data", "target"), ("features", "labels"), ("images", "labels"), ("inputs", "targets"))


def read_arrays(variables: Variables, options: DataOptions, findings: Findings) -> Table | Data:
    """X and y are examples as they stand. A lone matrix is a table without a header."""
    x_name, *y_name = _chosen(variables, options, findings)
    x = numeric(x_name, variables[x_name])
    if x.size == 0:
        raise InputError(f"{quote(x_name)} is empty", "file")
    if x.ndim > 2:
        findings.notes.append(f"Each example of shape {x.shape[1:]} was flattened row by row.")
    is_one_example = x.ndim == 0 or (x.shape == (options.inputs_wanted,) and not y_name)
    x = x.reshape(1 if is_one_example else len(x), -1)
    require_finite(x, x_name or "The array", "file")
    if not (y_name or _X.fullmatch(x_name)):
        return replace(table_of((), x.T, "point"), findings=findings)
    data = Data(x, None, numbered_inputs(x.shape[1]), notes=tuple(findings.notes))
    if y_name:
        data = with_labels(data, labels_in_array(y_name[0], variables[y_name[0]]), y_name[0])
    if len(data.inputs) - 1 == options.inputs_wanted and (data.x[:, 0] == 1).all():
        notes = (*data.notes, "Skipped the first input, which is the bias, all ones.")
        return replace(data, x=data.x[:, 1:], inputs=data.inputs[:-1], notes=notes)
    return data


def with_labels(data: Data, y: Array, name: str) -> Data:
    """Either of X and y may have a column for each example, rather than a row."""
    rows = len(data.roles.table if data.roles else data.x)
    if rows not in y.shape and len(data.inputs) in y.shape and not (data.named or data.notes):
        rows, note = len(data.inputs), "X has one column per example, and was transposed."
        data = Data(data.x.T, None, numbered_inputs(len(data.x)), notes=(note,))
    if rows not in y.shape:
        raise InputError(f"X has {count(rows, 'row')} but {name} has {max(y.shape):,}", "file")
    y = y.ravel() if y.size == rows else y if len(y) == rows else y.T
    return replace(data, y=y if data.rows is None else y[data.rows], target=name)


def labels_in_array(name: str, array: Array) -> Array:
    if array.ndim > 2:
        raise InputError(f"{quote(name)} must be labels or rows of targets but has shape {array.shape}", "file")
    if array.dtype.kind == "S":
        array = np.strings.decode(array, "utf-8", "replace")
    if array is not UNREADABLE and array.dtype.kind in "UO" and all(isinstance(label, str) for label in array.flat):
        return np.atleast_1d(array)
    y = np.atleast_1d(numeric(name, array))
    require_finite(y if y.ndim == 2 else y[:, None], name, "file")
    return whole_if_possible(y)


def labels_in_cells(file: Tabular, examples: int, options: DataOptions, findings: Findings) -> Array:
    """A row too many is a header if its last cell is a word that comes only once, or its first is pandas' blank."""
    table = read_table(file, replace(options, header="no"), findings)
    top = next(table.cells())
    if len(table) == 1 and len(top) == examples:
        table = table_of((), [top], table.columns[0].decimal)
    elif len(table) == examples + 1 and (top[0] == "" or table.columns[-1].strays[text_of(top[-1])] == 1):
        table = read_table(file, replace(options, header="yes"), findings)
    columns = [column for column in table.columns if not is_id(table, column)]
    reader = Reader(table, replace(options, missing="refuse"), findings)
    reader.keep_rows({}, columns)
    y = reader.y(columns)
    findings.raise_obstacle()
    return y


def example_names(variables: Collection[str]) -> list[list[str]]:
    """The names of each X, with its y if it has one."""
    by_lowercase = {name.lower(): name for name in sorted(variables)}
    found = [list(pair) for pair in _PAIRS if set(pair) <= set(variables)]
    for name in variables:
        if match := _X.fullmatch(name[:200]):
            y = by_lowercase.get(f"{match[1]}y{match[2]}".lower())
            found.append([name, y] if y else [name])
    return [names for names in found if len(names) == 2] or found


def _chosen(variables: Variables, options: DataOptions, findings: Findings) -> list[str]:
    """X and y, else the only examples that the names show, else those that the user says."""
    if not (names := [name for name in variables if name != METADATA]):
        raise InputError("Found no examples: the file holds no arrays", "file")
    found = [names] if len(names) == 1 else example_names(variables)
    if found and len(found[0]) == 1 and (labels := [*filter(_LABELS.fullmatch, names)]) and len(names) > 1:
        found = [[x, y] for (x,) in found[:7] for y in labels[:7]] + found[:1]  # The names do not pair them.
    else:
        found = sorted(each for each in found if each[0] in ("X", "x"))[:1] or found
    if len(found) == 1 and options.variables is None:
        return found[0]
    asking = "Which of the file's arrays are the examples and their labels?"
    choices = [",".join(each) for each in found] or names
    question = OpenQuestion("variables", asking, choices[:50], count=1 if found else 2)
    chosen = as_list(findings.require(question, options.variables))
    if len(chosen) not in (1, 2) or not set(chosen) <= set(names):
        raise InputError(f"variables must name x, or x and y, among {listing(names, 12)}", "variables")
    return chosen
