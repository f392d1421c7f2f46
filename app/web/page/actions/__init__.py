"""The page's actions. Importing a module registers the actions in it."""

from . import examples, opening, structure, weights

__all__ = ["examples", "opening", "structure", "weights"]
