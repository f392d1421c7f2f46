"""A file, read once and then taken as a network, as data, or as both."""

import re
from pathlib import PurePath
from typing import Any, Literal

import numpy as np

from .. import limits
from ..core.errors import InputError
from ..core.network import Network
from . import examples, tables, weights
from .contents import Variables
from .data import Data, DataOptions
from .delimited import Text
from .pasted import ASSIGNMENT, read_matrices
from .questions import as_list
from .readers import read_contents

Holding = Literal["network", "data"]

_WEIGHTS_NAME = re.compile(r"(?:theta|weights|(?:nn_)?params)_?\d*\.", re.I)
_NOT_CONTENT = re.compile(r"^ *(?:[#%]|import |>> \w+$).*", re.M)
_TOP_CHARACTERS = 50_000


class OpenedFile:
    """The bytes of a file, or pasted text."""

    def __init__(self, content: bytes | str, filename: str = "") -> None:
        self._contents = read_contents(content, filename)
        self._filename = PurePath(filename).name
        table = self._contents.table
        self._text = table.text if isinstance(table, Text) else None
        self._top = _NOT_CONTENT.sub("", (self._text or "")[:_TOP_CHARACTERS]).strip()

    @property
    def holds(self) -> frozenset[Holding]:
        """What to read it as. A saved workspace holds both; a table of numbers is data unless it is one vector."""
        if self._contents.table and not self._is_code():
            return frozenset(["network" if self._is_vector() or self._is_called_weights() else "data"])
        variables = self._variables(None)
        found: set[Holding] = set()
        if self._contents.network or weights.has_weights(variables):
            found.add("network")
        if examples.has_examples(variables):
            found.add("data")
        if not found:
            is_vector = len(variables) == 1 and all(np.squeeze(array).ndim < 2 for array in variables.values())
            found.add("network" if is_vector or self._is_code() or self._is_called_weights() else "data")
        return frozenset(found)

    @property
    def arrays(self) -> Variables:
        """The named arrays of a .mat, .npz or JSON file."""
        return self._contents.variables

    @property
    def is_text(self) -> bool:
        """Whether it is plain text, which may be meant as weights or as data whatever `holds` makes of it."""
        return self._text is not None

    @property
    def nbytes(self) -> int:
        """About how much memory it has taken, besides the file's own bytes."""
        theta = self._contents.network.theta if self._contents.network else ()
        return sum(array.nbytes for array in (*self.arrays.values(), *theta))

    def network(self, **given: Any) -> Network:
        """The network, with the options of `NetworkOptions`."""
        options = weights.NetworkOptions(**given)
        network = self._contents.network
        if network is None:
            if self._contents.table and self._text is None:
                raise InputError("A workbook is read as data; to use its cells as weights, copy and paste them", "file")
            network = weights.network_from(self._variables(options.decimal), options)
        elif options.activations is not None:
            network = network.replace(activations=as_list(options.activations))
        limits.check_size(network.sizes)
        return network

    def data(self, **given: Any) -> Data:
        """The examples, with the options of `DataOptions`."""
        options = DataOptions(**given)
        if self._contents.table and not self._is_code():
            return tables.data_from(self._contents.table.table(options), options)
        variables = self._variables(options.decimal)
        only_weights = self._contents.network or weights.has_weights(variables)
        if only_weights and not examples.has_examples(variables) and options.variables is None:
            raise InputError("This file holds a network's weights, but no examples X and y", "file")
        return examples.data_from(variables, options)

    def _variables(self, decimal: str | None) -> Variables:
        return self._contents.variables if self._text is None else read_matrices(self._text, decimal)

    def _is_code(self) -> bool:
        """Whether the text is matrices as a program takes or prints them, and not a table."""
        top = self._top
        if (name := ASSIGNMENT.match(top)) and re.match(r"[ \t]*(?:\n|[\w.]*\(?\[)", top[name.end() :]):
            return True
        return bool(re.match(r"(?:[\w.]+\()?\[[\s\[]*[-−+.\d]|Columns \d|1\.0+e[-+]\d+ +\*", top))

    def _is_vector(self) -> bool:
        return bool(re.fullmatch(r"[-−+.,;\deE \t]+|[-−+.\deE\n]+", "\n".join(map(str.strip, self._top.split("\n")))))

    def _is_called_weights(self) -> bool:
        return bool(_WEIGHTS_NAME.match(self._filename)) and not self._filename.lower().endswith(".xlsx")


def read_network(content: bytes | str, filename: str = "", **options: Any) -> Network:
    """The network in a file. Options: `activations`, `layout`, `order`, `sizes`, `decimal`."""
    return OpenedFile(content, filename).network(**options)


def read_data(content: bytes | str, filename: str = "", **options: Any) -> Data:
    """The examples in a file. Options: `target`, `n_inputs`, `ignore`, `decimal`, `header`, `sheet`, `variables`."""
    return OpenedFile(content, filename).data(**options)
