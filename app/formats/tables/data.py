"""Columns with roles to the numbers x and y. A bad cell is named, and whatever is changed goes into the notes."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import limits
from ...core.columns import Column, input_names
from ...core.maths import Matrix
from ...core.network import Network
from ...core.notation import count, listing, quote
from ...errors import InputError
from ...jobs import checkpoint
from ..codecs.numerals import is_number, to_number, unit_of
from ..options import DataOptions
from ..questions import Findings, OpenQuestion
from .roles import Roles
from .table import Table
from .values import Indices, Values, folded, is_error, read_labels, text_of

UNSEEN = "Set the column's inputs to 0 for categories that the network has never seen, in"
_EXACT_WHOLE_NUMBERS = 2**53
_NAMES_IN_A_NOTE = 6


@dataclass(frozen=True, eq=False, repr=False)
class Data:
    """`x` is m × n. `y` is m labels, m × K targets, or None where the file has no target."""

    x: Matrix
    y: NDArray[Any] | None
    inputs: tuple[str, ...]
    columns: tuple[Column, ...] = ()
    """The table's columns, and how each was read. Empty where the file holds arrays X and y."""
    target: str | None = None
    notes: tuple[str, ...] = ()
    """What was guessed, skipped, filled or rearranged, in sentences."""
    named: bool = False
    """Whether `inputs` come from the file, rather than being x1, x2, …"""
    roles: Roles | None = None
    """The table itself, with its columns' roles."""
    rows: Indices | None = None
    """The row of the table, from 0, that each example came from."""

    def remembered_by(self, network: Network) -> Network:
        """The network with these inputs' and targets' names and this table's columns, unless it has its own."""
        if len(self.inputs) != network.sizes[0] or network.columns or network.inputs not in (None, self.inputs):
            return network
        targets = [column.name for column in self.columns if column.role == "target"]
        if self.named and network.is_classifier and not network.classes and 1 < len(targets) == network.sizes[-1]:
            network = network.replace(classes=targets)
        return network.replace(inputs=self.inputs if self.named else network.inputs, columns=self.columns or None)

    def read_for(self, network: Network) -> "Data":
        """The same examples as the network reads them: by its names, categories and fills."""
        reader = self.roles and self.roles.options.network
        was_read_by = (reader.inputs, reader.columns) if reader else (None, None)
        if not self.roles or (network.inputs, network.columns) in ((None, None), was_read_by):
            return self
        targets = [column.name for column in self.roles.targets]
        options = replace(self.roles.options, network=network, target=targets, missing=None)
        return replace(data_of(Roles(self.roles.table, options), self.rows), y=self.y)

    def __repr__(self) -> str:
        target = f"target {self.target!r}" + " (a guess)" * bool(self.roles and self.roles.is_guess)
        return f"<Data {count(len(self.x), 'example')}, {count(len(self.inputs), 'input')}, {target}>"


def numbered_inputs(size: int) -> tuple[str, ...]:
    return tuple(f"x{number}" for number in range(1, size + 1))


def whole_if_possible(y: Matrix) -> NDArray[Any]:
    """Labels 1.0, 2.0 as 1, 2."""
    return y.astype(np.int64) if (np.abs(y) < _EXACT_WHOLE_NUMBERS).all() and (y == np.trunc(y)).all() else y


def data_of(roles: Roles, rows: Indices | None = None) -> Data:
    """The examples in the table, or among some of its `rows`. Raises whatever is in the way."""
    table, options, findings, targets = roles.table, roles.options, roles.findings, roles.targets
    findings.raise_obstacle()
    reader = Reader(table, options, findings, rows)
    reader.details["Left out"] = {column.name: why for column in table.columns if (why := roles.why_left_out(column))}
    is_category = {values: roles.of(values) == "category" for values in roles.inputs}
    if options.predicting and any(target.is_missing(target.is_worded).any() for target in targets):
        targets = []
    reader.keep_rows(is_category, targets)
    inputs = {
        values: reader.column(values, is_category[values], roles.remembered.get(values)) for values in is_category
    }
    x, y = reader.x(inputs), reader.y(targets) if targets else None
    findings.raise_obstacle()

    # Inputs and targets keep their slots among the other columns, but stand in the order of x and of y.
    taken, in_x, in_y = {column.name for column in inputs.values()}, iter(inputs.values()), iter(roles.targets)
    in_order = (next(in_y) if values in roles.targets else values for values in table.columns)
    columns = tuple(
        next(in_x) if values in inputs else Column(values.name + "′" * (values.name in taken), roles.of(values))
        for values in in_order
    )
    own_names = options.network.inputs if options.network and roles.remembered else None
    named = table.named or bool(own_names) or any(is_category.values())
    names = own_names or (input_names(columns) if named else numbered_inputs(x.shape[1]))
    target = ",".join(column.name for column in targets) or None
    return Data(x, y, names, columns, target, (*findings.notes, *reader.notes()), named, roles, reader.rows)


class Reader:
    """Reads a table's columns in the rows that are kept, and gathers what the notes must say of them."""

    def __init__(self, table: Table, options: DataOptions, findings: Findings, rows: Indices | None = None) -> None:
        self._table, self._options, self._findings = table, options, findings
        self.rows: Indices = np.arange(len(table)) if rows is None else rows
        self.details: dict[str, dict[str, object]] = defaultdict(dict)
        """For each sentence of the notes, the columns that it is about, each with its detail."""

    def keep_rows(self, is_category: Mapping[Values, bool], targets: Sequence[Values]) -> None:
        """Those that have their target, and their inputs unless gaps are filled. Raises on a cell that is wrong."""
        table, missing, keep = self._table, self._options.missing, np.ones(len(self.rows), bool)
        as_text = {**is_category, **{target: target.is_worded and len(targets) == 1 for target in targets}}
        read_labels(filter(as_text.get, as_text))
        for values, is_text in as_text.items():
            self._check(values, is_text)
            gaps = values.is_missing(is_text)
            if missing == "refuse" and gaps.any():
                raise table.bad_cell(values, int(gaps.argmax()), "a value")
            if missing == "drop" or values in targets:
                keep &= ~gaps[self.rows]
        lacking = "a value" if missing == "drop" else f"the target {listing([values.name for values in targets])}"
        if not keep.any():
            raise InputError(f"Every row lacks {lacking}", "file")
        if len(lost := table.row_numbers[self.rows[~keep]]):
            note = f"Left out {count(len(lost), 'row')} for lack of {lacking}, the first being row {lost[0]}."
            self._findings.notes.append(note)
        self.rows = self.rows[keep]

    def _check(self, values: Values, is_text: bool) -> None:
        checkpoint()
        for word in values.strays:
            if is_error(word):
                raise self._table.bad_cell(values, values.first_row_with(word), "a value")
            if not is_text:
                expected = "the same decimal mark as in the rest of the table" if is_number(word) else "a number"
                advice = "Mend the cell, make the column a category, or leave it out"
                raise self._table.bad_cell(values, values.first_row_with(word), expected, advice)
        words = () if is_text else values.words
        unit = values.unit or next(filter(None, map(unit_of, words)), "")
        if other := next((word for word in words if unit_of(word) not in unit), None):
            raise self._table.bad_cell(values, values.first_row_with(other), f"{unit}, as above it")
        if unit and not is_text:
            self.details["Read as numbers"][values.name] = "50% is 0.5" if unit == "%" else f"without {quote(unit)}"

    def column(self, values: Values, is_category: bool, remembered: Column | None) -> Column:
        """How to read an input: as the network does, else as this table suggests."""
        column = remembered or Column(values.name)
        if column.categories or column.fill is not None:
            return column
        if not len(rows := self.rows[~values.is_missing(is_category)[self.rows]]):
            raise self._table.bad_cell(values, int(self.rows[0]), "a value")
        if not is_category:
            return replace(column, fill=float((values.numbers[rows] / len(rows)).sum()))
        labels, at = self._spellings(values, ())
        categories = sorted({labels[place] for place in np.unique(at[rows]).tolist()}, key=_numbers_first)
        self.details["Made an input of each value of"][values.name] = len(categories)
        return Column(values.name, "category", tuple(categories))

    def x(self, inputs: Mapping[Values, Column]) -> Matrix:
        positions, width = [values.position for values in inputs], len(input_names([*inputs.values()]))
        as_they_are = all(column.role == "input" and not values.gaps for values, column in inputs.items())
        if as_they_are and positions == [*range(positions[0], positions[0] + width)]:
            x = self._table.numbers[:, positions[0] : positions[0] + width]
            return x if np.array_equal(self.rows, np.arange(len(x))) else x[self.rows]
        limits.CELLS.check(len(self.rows) * width, "The table, with an input for each category,", "file")
        x, first = np.zeros((len(self.rows), width), order="F"), 0
        for values, column in inputs.items():
            checkpoint()
            if column.role == "input":
                gaps = np.isnan(values.numbers[self.rows])
                x[:, first] = np.where(gaps, column.fill or 0.0, values.numbers[self.rows])
                self._note_gaps("Filled missing numbers with the mean of", values, gaps)
            else:
                places = self._places(values, column)
                x[np.flatnonzero(places >= 0), first + places[places >= 0]] = 1
            first += len(column.inputs)
        return x

    def _places(self, values: Values, column: Column) -> Indices:
        """Each cell's place among the column's categories, or −1."""
        labels, at = self._spellings(values, column.categories)
        known, at = {category: place for place, category in enumerate(column.categories)}, at[self.rows]
        places = np.array([*(known.get(label, -1) for label in labels), -1])[at]
        self._note_gaps("Set the column's inputs to 0 for missing categories of", values, at < 0)
        if len(unseen := at[(places < 0) & (at >= 0)]):
            detail = f"{listing([labels[place] for place in np.unique(unseen)[:4]], 3)} in {count(len(unseen), 'row')}"
            self.details[UNSEEN][values.name] = detail
        return places

    def y(self, targets: Sequence[Values]) -> NDArray[Any]:
        classes = (self._options.network and self._options.network.classes) or ()
        known = [label for label in classes if isinstance(label, str)]
        if len(targets) == 1 and (targets[0].is_worded or self._are_codes(targets[0], known)):
            labels, at = self._spellings(targets[0], known)
            return np.array(labels, dtype=object)[at[self.rows]]
        y = whole_if_possible(np.column_stack([values.numbers[self.rows] for values in targets]))
        return y if len(targets) > 1 else y[:, 0]

    def _are_codes(self, target: Values, known: Sequence[str]) -> bool:
        """Whether labels in digits must stay text: as numbers, they would lose digits or two would become one."""
        if any(map(is_number, known)):
            return set(target.labels[0]) <= set(known)
        if not target.has_few_values:
            return False
        if (abs(target.distinct_numbers) >= _EXACT_WHOLE_NUMBERS).any():
            return all(map(str.isdecimal, target.labels[0]))
        spellings: dict[float | None, str] = {}
        labels = target.labels[0] if target.words or not target.is_whole else ()
        for label in filter(re.compile(r"[\d.,]+").fullmatch, labels):
            if (other := spellings.setdefault(to_number(label, target.decimal), label)) != label:
                return not self._are_one(target, other, label)
        return False

    def _spellings(self, values: Values, known: Sequence[str]) -> tuple[list[str], Indices]:
        """The column's labels, with those that differ only in case spelled as is `known`, or else most usual."""
        labels, at = values.labels
        exact, usual = set(known), {folded(label): label for label in reversed(known)}
        spelled = [*labels]
        for place in np.argsort(-np.bincount(at[at >= 0], minlength=len(labels)), kind="stable").tolist():
            if (label := labels[place]) in exact:
                continue
            other = usual.setdefault(folded(label), label)
            if exact and other == label and text_of(to_number(label, values.decimal)) in exact:
                other = text_of(to_number(label, values.decimal))  # pandas writes 38 as 38.0 in a column with a gap.
            is_doubtful = len(label) <= 2 and folded(label) != "no" and not known
            if other != label and (
                self._are_one(values, other, label) if is_doubtful else self._options.case != "keep"
            ):
                spelled[place] = other
                self.details["Merged spellings in"].setdefault(values.name, f"{quote(label)} is {quote(other)}")
        return spelled, at

    def _are_one(self, values: Values, usual: str, other: str) -> bool:
        question = f"Column {quote(values.name)} has {quote(usual)} and {quote(other)}. Are they one value?"
        self._findings.ask(OpenQuestion("case", question, ["merge", "keep"]), self._options.case)
        return self._options.case != "keep"

    def _note_gaps(self, sentence: str, values: Values, gaps: NDArray[np.bool_]) -> None:
        if missing := int(gaps.sum()):
            more = f" and {missing - 1:,} more" if missing > 1 else ""
            self.details[sentence][values.name] = f"row {self._table.row_numbers[self.rows[gaps.argmax()]]}{more}"

    def notes(self) -> list[str]:
        notes = []
        for start, details in self.details.items():
            named = [f"{quote(name)} ({detail})" for name, detail in [*details.items()][:_NAMES_IN_A_NOTE]]
            more = f" and {count(len(details) - len(named), 'more column')}" if len(details) > len(named) else ""
            notes += [f"{start} {', '.join(named)}{more}."] if details else []
        return notes


def _numbers_first(label: str) -> tuple[bool, float, str]:
    number = to_number(label)
    return number is None, number or 0, label
