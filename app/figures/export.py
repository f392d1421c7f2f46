"""The diagram as a file that stands alone."""

from collections.abc import Callable
from typing import Literal

from markupsafe import Markup
from numpy.typing import ArrayLike

from ..core.network import Network
from ..errors import InputError
from .blanks import Blanks
from .diagram import Diagram, EdgeLabels, Style, build_diagram
from .printing.templating import render

FigureFormat = Literal["svg", "tikz"]
MEDIA_TYPES: dict[FigureFormat, str] = {"svg": "image/svg+xml", "tikz": "application/x-tex; charset=utf-8"}


def draw(
    network: Network,
    format: FigureFormat,
    x: ArrayLike | None = None,
    labels: EdgeLabels = "weights",
    gates: bool = True,
    blanks: Blanks | None = None,
    compact: bool = False,
) -> bytes:
    """The diagram as cropped SVG or a TikZ document; with one row `x`, the units show their activations."""
    trace = None if x is None else network.forward(x)
    if trace and len(trace.h) != 1:
        raise InputError(f"A diagram shows one example, but x has {len(trace.h)} rows", "x")
    style = Style(labels=labels, gates=gates, blanks=blanks or Blanks(), compact=compact)
    return diagram_file(build_diagram(network, trace, style), format)


def diagram_file(diagram: Diagram, format: FigureFormat) -> bytes:
    if format == "tikz":
        from .printing.latex import render_latex

        return render_latex("figures/diagram.tex", diagram=diagram).encode()
    return diagram_svg(diagram).encode()


def diagram_svg(diagram: Diagram) -> str:
    return render("figures/diagram.svg", diagram=diagram, part=_uncached_part, cut="")


def _uncached_part(tag: str, name: str, macro: Callable[..., str], *arguments: object) -> Markup:
    return Markup(f"<{tag}>{macro(*arguments)}</{tag}>")


def draw_svg(network: Network) -> str:
    return draw(network, "svg").decode()
