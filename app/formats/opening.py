"""A file, read once and then taken as a network, as data, or as both."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath
from typing import Any, Literal

import numpy as np

from ..core.network import Network
from ..errors import InputError
from .codecs.delimited import DelimitedText
from .codecs.numerals import decimal_question
from .codecs.pasted import is_code, read_matrices
from .contents import Array, Variables
from .options import DataOptions, FileOptions, NetworkOptions
from .questions import Findings, OpenQuestion
from .readers import read_contents
from .tables.arrays import example_names, labels_in_array, labels_in_cells, read_arrays, with_labels
from .tables.data import Data, data_of
from .tables.roles import Roles
from .tables.table import Table, read_table
from .weights import variables as weights
from .weights.answers import settled

Holding = Literal["network", "data"]

_WEIGHTS_NAME = re.compile(r"(?:theta|weights|(?:nn_)?params)_?\d*\.", re.I)
_NOT_CONTENT = re.compile(r"^ *(?:[#%]|import |>> \w+$).*", re.M)
_VECTOR = re.compile(r"[-−+.,;\deE \t]+|[-−+.\deE\n]+")
_TOP_CHARACTERS = 50_000


class OpenedFile:
    """The bytes of a file, or pasted text."""

    def __init__(self, content: bytes | str, filename: str = "") -> None:
        self._contents = read_contents(content, filename)
        self._filename = PurePath(filename).name
        self.stem = self._filename.partition(".")[0][:100]
        self.arrays = self._contents.variables
        """The named arrays of a .mat, .npz or JSON file."""
        table = self._contents.table
        self._text = table.text if isinstance(table, DelimitedText) else None
        self._top = _NOT_CONTENT.sub("", (self._text or "")[:_TOP_CHARACTERS]).strip()
        self.tabular = None if is_code(self._top) else table
        """Its cells, if it is a workbook, or text other than code."""

    @cached_property
    def holds(self) -> frozenset[Holding]:
        """What to read it as. A saved workspace holds both; a table of numbers is data unless it is one vector."""
        is_called_weights = _WEIGHTS_NAME.match(self._filename) and (self._text or not self.tabular)
        if self.tabular:
            lines = "\n".join(map(str.strip, self._top.split("\n")))
            return frozenset(["network" if _VECTOR.fullmatch(lines) or is_called_weights else "data"])
        variables = self._variables(FileOptions(), Findings())
        found: set[Holding] = set()
        if self._contents.network or weights.has_weights(variables):
            found.add("network")
        if example_names(variables):
            found.add("data")
        is_vector = len(variables) == 1 and all(np.squeeze(array).ndim < 2 for array in variables.values())
        return frozenset(found or ["network" if is_vector or self._text or is_called_weights else "data"])

    @property
    def is_unlabelled(self) -> bool:
        """Whether it is text or nameless arrays, which may be weights or data whatever `holds` makes of it."""
        return self._text is not None or not {"", "arr_0"}.isdisjoint(self.arrays)

    @property
    def nbytes(self) -> int:
        """About how much memory it has taken, besides the file's own bytes."""
        theta = self._contents.network.theta if self._contents.network else ()
        return sum(array.nbytes for array in (*self.arrays.values(), *theta))

    def network(self, *others: "OpenedFile", **given: Any) -> Network:
        """The network, with the options of `NetworkOptions`. With `others`, each file is the matrix it is named for."""
        return self.read_network(others, NetworkOptions(**given), Findings())

    def read_network(self, others: Sequence["OpenedFile"], options: NetworkOptions, findings: Findings) -> Network:
        if others:
            variables = {file.stem: file._only_array(options, findings) for file in (self, *others)}
            return weights.network_from(variables, options, findings)
        if self._contents.network:
            return settled(self._contents, options, findings)
        return weights.network_from(self._variables(options, findings), options, findings)

    def data(self, labels: "OpenedFile | None" = None, **given: Any) -> Data:
        """The examples, with the options of `DataOptions`. y may come from a file of its own, `labels`."""
        options = replace(DataOptions(**given), target=()) if labels else DataOptions(**given)
        found = self.table_or_data(options, Findings())
        data = data_of(Roles(found, options)) if isinstance(found, Table) else found
        return labels.as_labels_of(data, options, Findings()) if labels else data

    def table_or_data(self, options: DataOptions, findings: Findings) -> Table | Data:
        """A table's typed columns, which still need roles; or arrays X and y, which do not."""
        if self.tabular:
            return read_table(self.tabular, options, findings)
        variables = self._variables(options, findings)
        # np.savez(file, X, y) and np.savez(file, W, b) look alike.
        only_weights = self._contents.network or (weights.has_weights(variables) and "arr_0" not in variables)
        if only_weights and not example_names(variables) and options.variables is None:
            raise InputError("This file holds a network's weights, but no examples X and y", "file")
        return read_arrays(variables, options, findings)

    def as_labels_of(self, data: Data, options: DataOptions, findings: Findings) -> Data:
        if not self.tabular:
            return with_labels(data, labels_in_array(self.stem, self._only_array(options, findings)), self.stem)
        with self._named_in_errors():
            y = labels_in_cells(self.tabular, len(data.roles.table if data.roles else data.x), options, findings)
        return with_labels(data, y, self.stem)

    def _only_array(self, options: FileOptions, findings: Findings) -> Array:
        with self._named_in_errors():
            arrays = list(self._variables(options, findings).values())
            if len(arrays) != 1:
                raise InputError(f"Expected one matrix but found {len(arrays)}", "file")
        return arrays[0]

    @contextmanager
    def _named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except OpenQuestion:
            raise
        except InputError as error:
            raise InputError(f"{self._filename}: {error}", "file") from None

    def _variables(self, options: FileOptions, findings: Findings) -> Variables:
        if self._contents.table and self._text is None:
            raise InputError("A workbook is read as data; to use its cells as weights, copy and paste them", "file")
        if options.decimal:
            findings.ask(decimal_question("1,234"), options.decimal)
        return self.arrays if self._text is None else read_matrices(self._text, options.decimal)


def read_network(content: bytes | str, filename: str = "", **options: Any) -> Network:
    """The network in a file. The options are those of `NetworkOptions`."""
    return OpenedFile(content, filename).network(**options)


def read_data(content: bytes | str, filename: str = "", **options: Any) -> Data:
    """The examples in a file. The options are those of `DataOptions`."""
    return OpenedFile(content, filename).data(**options)
