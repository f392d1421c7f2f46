"""A table as typed columns, whichever file or frame it came from. Nothing is an input or a target yet."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import compress
from itertools import count as count_up

import numpy as np

from ... import limits
from ...core.maths import Matrix
from ...core.notation import count, quote
from ...errors import InputError
from ...jobs import checkpoint
from ..cells import UNCALCULATED, Block, Cell, Sliced, Tabular
from ..codecs.numerals import plain_number, plain_numbers
from ..options import DataOptions
from ..questions import Findings, OpenQuestion
from .header import distinct, is_comment, read_header
from .values import Indices, Rows, Values, text_of

_SUMMARY = re.compile(r"(?P<surely>grand total|subtotal)s?:?|(?P<total>totals?:?|sum)|mean|average", re.I)


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    columns: list[Values]
    numbers: Matrix
    """Every column's numbers, side by side by `position`."""
    row_numbers: Indices
    named: bool
    findings: Findings

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def names(self) -> list[str]:
        """The header, or none."""
        return [column.name for column in self.columns if self.named]

    def cells(self) -> Iterator[Sequence[Cell]]:
        """The rows as the user wrote them, with a cell for each of the `columns`."""
        first, last = self.columns[0], self.columns[-1]
        return (row[first.position : last.position + 1] for row in first.rows())

    def bad_cell(self, column: Values, row: int, expected: str, advice: str | None = None) -> InputError:
        word = column.words[column.word_at[row]] if column.words and column.word_at[row] >= 0 else ""
        found = f"has {quote(word)}" if word else "is empty"
        if word == UNCALCULATED:
            found, advice = "has a formula that was never calculated", "Open the file in a spreadsheet and save it"
        title = column.name if column.is_untitled else f"column {column.name[:38]!r}"
        return InputError(f"Row {self.row_numbers[row]}, {title} {found}; expected {expected}", "file", advice=advice)


def read_table(file: Tabular, options: DataOptions, findings: Findings) -> Table:
    raw = file.raw_table(options, findings)
    limits.ITEMS.check(raw.most_rows, "The table", "file", unit="rows")
    titles, first_row = read_header(raw, options, findings)
    try:
        mark = raw.decimal_mark(first_row)
    except OpenQuestion as question:
        mark = "point"
        findings.ask(question, options.decimal)
    names, decimal = distinct(titles), options.decimal or mark

    def blocks() -> Iterator[Sliced]:
        for block in raw.blocks(first_row):
            yield block.sliced(len(names), decimal) or _row_by_row(block, names, findings)
            if findings.obstacle:
                break  # The rows so far are enough to show.

    def rows() -> Iterator[Sequence[Cell]]:
        return (row for block in raw.blocks(first_row) for _, row in block.rows() if not is_comment(row))

    columns, numbers, row_numbers = _typed(names, blocks(), raw.most_rows, decimal, rows)
    skipped = np.setdiff1d(np.arange(first_row, row_numbers.max(initial=0)), row_numbers, True)
    # A cell of several lines leaves a gap in the rows' numbers too.
    if len(skipped) and not any("\n" in word for column in columns for word in column.words):
        what = count(len(skipped), "blank row or comment", "blank rows or comments")
        findings.notes.append(f"Skipped {what}, the first being row {skipped[0]}.")
    # A table may start some columns in from the left.
    while len(columns) > 1 and columns[0].is_untitled and columns[0].kind == "empty" and not any(columns[0].words):
        del columns[0]
    table = Table(columns, numbers, row_numbers, any(titles), findings)
    if error := _row_that_is_no_example(table):
        findings.stop(error)
    return table


def table_of(names: Sequence[str], columns: Matrix | Sequence[Matrix | Sequence[Cell]], decimal: str) -> Table:
    """A table that is in memory already. It has no `names` if it has no header."""
    titles, size = distinct([*names] or [""] * len(columns)), len(columns[0])
    typed = _typed(titles, [Sliced(range(1, size + 1), columns)], size, decimal, lambda: zip(*columns, strict=True))
    return Table(*typed, bool(names), Findings())


def _typed(
    names: Sequence[str], blocks: Iterable[Sliced], most_rows: int, decimal: str, rows: Rows
) -> tuple[list[Values], Matrix, Indices]:
    """Gathers blocks into one matrix of numbers, and beside it the words of the columns that have any."""
    limits.CELLS.check(most_rows * len(names), "The table", "file")
    numbers, row_numbers, end = np.empty((most_rows, len(names)), order="F"), np.empty(most_rows, np.int32), 0
    words: dict[int, dict[Cell, int]] = defaultdict(lambda: defaultdict(count_up().__next__))
    word_at: dict[int, Indices] = defaultdict(lambda: np.full(most_rows, -1, np.int32))
    for block in blocks:
        checkpoint()
        span = slice(end, end + len(block.row_numbers))
        end, row_numbers[span] = span.stop, block.row_numbers
        if isinstance(block.columns, np.ndarray):
            numbers[span] = block.columns.T
            continue
        for at, cells in enumerate(block.columns):
            numbers[span, at] = cells if isinstance(cells, np.ndarray) else _plain_numbers(cells, decimal)
            if not isinstance(cells, np.ndarray) and (is_word := np.isnan(numbers[span, at])).any():
                word_at[at][span][is_word] = [*map(words[at].__getitem__, compress(cells, is_word.tolist()))]
    columns = []
    for at, name in enumerate(names):
        checkpoint()
        texts, places = [*map(text_of, words[at])], word_at.get(at, np.empty(0, np.int32))[:end]
        columns.append(Values(name, at, numbers[:end, at], texts, places, decimal, rows))
    return columns, numbers[:end], row_numbers[:end]


def _plain_numbers(cells: Sequence[Cell], decimal: str) -> Matrix:
    with suppress(TypeError):  # A sheet's column may mix texts and floats.
        numbers = plain_numbers("\t".join(cells), "\t", decimal)  # type: ignore[arg-type]
        if numbers is not None and len(numbers) == len(cells):
            return numbers
    values = {cell: plain_number(cell, decimal) for cell in set(cells)}
    return np.fromiter(map(values.__getitem__, cells), np.float64, len(cells))


def _row_by_row(block: Block, names: Sequence[str], findings: Findings) -> Sliced:
    """Up to the first row that has too many or too few cells."""
    width, rows = len(names), {}
    for number, cells in block.rows():
        if is_comment(cells):
            continue
        if len(cells) >= width and all(cell == "" for cell in cells[width:]):
            rows[number] = cells[:width]
        else:
            lacking = f", and none for {quote(names[len(cells)])}" if len(cells) < width else ""
            found = f"only {quote(cells[0])}" if len(cells) == 1 else count(len(cells), "cell") + lacking
            findings.stop(InputError(f"Row {number} has {found}; the table has {count(width, 'column')}", "file"))
            break
    return Sliced([*rows], [*zip(*rows.values(), strict=True)])


@np.errstate(over="ignore", invalid="ignore")
def _row_that_is_no_example(table: Table) -> InputError | None:
    """The header a second time, or a row that sums up those above it. Total and Average may also be classes."""
    first = table.columns[0]
    if table.named and len(table.columns) > 1 and all(column.name in column.words for column in table.columns):
        return table.bad_cell(first, first.first_row_with(first.name), "an example, not the header again")
    for column in table.columns:
        for match in filter(None, map(_SUMMARY.fullmatch, column.words)):
            above = table.numbers[: (row := column.first_row_with(match[0]))]
            expected = np.nansum(above, axis=0) / (1 if match["total"] else (above == above).sum(axis=0))
            sums_up = (abs(table.numbers[row] - expected) < 0.01 * abs(expected)).any()
            if match["surely"] or (sums_up and column.strays[match[0]] == 1 and row >= max(len(table) - 3, 2)):
                return table.bad_cell(column, row, "an example; remove the summary row")
    return None
