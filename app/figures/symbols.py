"""The course's symbols, in parts that SVG, MathML and LaTeX each set in their own way."""

from dataclasses import dataclass
from functools import lru_cache

from ..core.notation import index_pair, subscript, superscript


@dataclass(frozen=True)
class Symbol:
    base: str
    index: str = ""
    layer: int | None = None

    def __str__(self) -> str:
        return self.base + subscript(self.index) + (superscript(self.layer) if self.layer else "")

    @property
    def base_width(self) -> float:
        """In ems of a Times-like face. SVG cannot stack scripts itself, so we place them."""
        return 0.76 if self.base == "Θ" else 0.52

    @property
    def width(self) -> float:
        scripts = max(len(self.index), len(str(self.layer)) + 1.4 if self.layer else 0)
        return self.base_width + 0.34 * scripts

    @property
    def latex(self) -> str:
        base = r"\Theta" if self.base == "Θ" else self.base
        return base + (f"_{{{self.index}}}" if self.index else "") + (f"^{{({self.layer})}}" if self.layer else "")


@lru_cache(maxsize=4096)
def unit_symbol(sizes: tuple[int, ...], layer: int, unit: int) -> Symbol:
    """x₁, a₁⁽²⁾ or h; unit 0 is the bias."""
    if layer == 1:
        return Symbol("x", str(unit))
    if layer == len(sizes):
        return Symbol("h", str(unit) if sizes[-1] > 1 else "")
    return Symbol("a", str(unit), layer)


@lru_cache(maxsize=4096)
def weight_symbol(layer: int, u: int, v: int) -> Symbol:
    return Symbol("Θ", index_pair(u, v), layer)
