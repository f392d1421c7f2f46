"""Files in and out: weights, data, generated code and results."""

from .data import Data
from .pasted import read_matrix
from .questions import OpenQuestion

__all__ = ["Data", "OpenQuestion", "read_matrix"]
