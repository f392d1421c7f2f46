"""Neural networks in the notation of Andrew Ng's machine learning course."""

from .core.errors import InputError
from .core.forward import Trace
from .core.network import Network
from .core.training import train
from .formats import Data, OpenQuestion
from .formats.paths import load, load_data, save

__all__ = ["Data", "InputError", "Network", "OpenQuestion", "Trace", "load", "load_data", "save", "train"]
