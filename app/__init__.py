"""Neural networks in the notation of Andrew Ng's machine learning course."""

from .core.errors import InputError
from .core.forward import Trace
from .core.network import Network

__all__ = ["InputError", "Network", "Trace"]
