"""The network diagram: what is drawn where, in which colour. The SVG and TikZ templates print it."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import Literal, NamedTuple

import numpy as np

from ..core.forward import Trace
from ..core.maths import Matrix
from ..core.network import Network
from ..core.notation import shape_name, subscript
from ..core.places import key_of, place_of
from ..logic.gates import own_gates
from . import colours
from .blanks import Blanks
from .images import Shades, shaded_column, shaded_each
from .layout import LEAST_HEIGHT, Layout, Line, Point, Shape, doubled, layout
from .paths import Note, Paths
from .printing.numbers import BLANK, fixed, short
from .printing.symbols import Symbol, cached, unit_symbol, weight_symbol
from .printing.text import shortened, text_width

EdgeLabels = Literal["weights", "symbols", "none", "plain"]
"""With "none", colour and width still show each weight. "plain" draws every edge alike."""

MOST_UNITS_SHOWN = 10
PAGE_MARGIN = 56
"""Half the width of the controls that a page puts under each column."""
_BARE_MARGIN = 42
_BLANK_EDGE = 1.4
_THINNEST_DOUBLE, _DOUBLE_GAP = 0.8, 1.8
_LABEL_HEIGHTS: dict[EdgeLabels, int] = {"weights": 18, "symbols": 23, "none": 0, "plain": 0}
_SMALLEST_NAME = 9
_NOTE_HEIGHT, _NOTE_WIDTH, _NOTE_MARGIN = 15, 110, 70
_NOTE_SIZE, _NOTE_GAP = 0.8, 3  # its share of `text_width`, and the room to leave beside it
_NOTE_SHIFTS = sorted(range(-24, 25, 2), key=abs)
_MOST_NOTED_ROWS, _NOTED_PITCH = 6, 116
_CAPTIONS = ("AND", "OR", "NOT", "NAND", "NOR")


class Alias(NamedTuple):
    """A hidden unit's name, which takes its symbol's place, in a size of type that fits there."""

    text: str
    size: float


class Unit(NamedTuple):
    layer: int
    number: int
    x: float
    y: float
    symbol: Symbol
    value: str
    fill: float
    colour: str
    gate: str
    name: str
    image: str | None
    alias: Alias | None


class Edge(NamedTuple):
    """`path` is what is drawn. A negative edge, unless faint, is two lines that share its width and lie `apart`."""

    key: str
    line: Line
    path: str
    apart: int
    colour: str
    width: float
    dashed: bool
    faint: bool
    on_path: bool


class EdgeLabel(NamedTuple):
    key: str
    x: float
    y: float
    text: str
    symbol: Symbol
    ends: str
    weight: float
    colour: str
    on_path: bool

    @property
    def width(self) -> int:
        """Of the box round its weight."""
        return 26 if self.text == BLANK else len(self.text) * 7 + 11 if len(self.text) < 5 else 45


class LayerImage(NamedTuple):
    """The pictures of a layer's units as one image. A browser loads each image on its own, and dozens make it slow."""

    x: float
    y: float
    width: float
    height: float
    href: str


class PlacedNote(NamedTuple):
    unit: str
    x: float
    y: float
    note: Note
    beside: bool


class Omission(NamedTuple):
    """The ⋮ that stands for the units a wide layer leaves out."""

    x: float
    y: float
    size: int


@dataclass(frozen=True)
class Style:
    """How to draw. The defaults suit a figure that stands alone."""

    labels: EdgeLabels = "weights"
    gates: bool = True
    blanks: Blanks = field(default_factory=Blanks)
    width: int | None = None  # the room on a page; a figure without one takes what it needs
    height: int = LEAST_HEIGHT
    compact: bool = False  # whether a figure without a width keeps to that of paper, and leaves out labels for it
    decimals: int = 2  # of the value in a unit
    caption: str = ""  # under a figure that stands alone, where its numbers are not the usual ones
    focus: tuple[int, int] | None = None  # the selected unit: a crowded span keeps its labels
    reached: int | None = None  # the layer that a walk has come to; later units have no value yet
    crossing: int | None = None  # the l of the Θ⁽ˡ⁾ that a walk is at, forward or back; other edges are faint
    gradient: Sequence[Matrix] | None = None  # shown on the edges in place of Θ
    delta: dict[int, Matrix] | None = None  # shown in the units in place of a, by layer
    paths: Paths | None = None  # lit, with their local derivatives; other edges are faint
    images: Callable[[int, list[int]], Shades] | None = None  # pictures for a layer's units to hold
    shade: Callable[[Shades], list[str]] = shaded_each  # prints them, one for each unit
    moving: bool = False  # whether this is a frame of training, which has one image for each layer instead

    @property
    def selected(self) -> tuple[int, int] | None:
        """Only a page marks its selected unit, and has units and labels that can be clicked."""
        return self.focus if self.width else None


@dataclass(frozen=True)
class Diagram:
    """`units` has a list for each layer; `edges` and `labels` have one for each Θ.

    Units hold their own pictures, except in a moving diagram, which has `layer_images`.
    """

    title: str
    layout: Layout
    style: Style
    units: list[list[Unit]]
    edges: list[list[Edge]]
    labels: list[list[EdgeLabel]]
    omissions: list[Omission]
    layer_images: list[LayerImage]

    @property
    def chosen(self) -> str:
        """The key of the weight at which the lit paths start."""
        return key_of(self.style.paths.start) if self.style.paths else ""

    @property
    def notes(self) -> list[PlacedNote]:
        paths, rows = self.style.paths, max(map(len, self.layout.columns))
        notes = _notes(paths, chain(*self.units), rows, self.layout.radius) if paths else ()
        return [note if note.beside else _clear_of(chain(*self.labels), note) for note in notes]


def build_diagram(network: Network, trace: Trace | None, style: Style) -> Diagram:
    """The diagram of a network, with the activations of the trace's first example if there is one."""
    plan = _plan(network, style)
    diagram = _without_units(network, plan, style)
    for layer in range(1, len(network.sizes) + 1):
        _add_units(diagram, network, plan, layer, trace)
    return diagram


def diagram_without_units(network: Network, style: Style) -> Diagram:
    """All that changes from one frame of training to the next."""
    return _without_units(network, _plan(network, style), style)


class _Plan(NamedTuple):
    """Which units are shown in each layer, where, and under which names and gates."""

    shown: list[list[int | None]]
    places: Layout
    names: dict[tuple[int, int], str]
    gates: dict[int, list[str | None]]


def _plan(network: Network, style: Style) -> _Plan:
    last, bias = len(network.sizes), (*network.bias, False)
    shown = [_shown_units(layer, size, bias[layer - 1], style.focus) for layer, size in enumerate(network.sizes, 1)]
    names = _side_names(network, longest=_longest_name(last, style.width))
    shows_gates = style.gates and not style.blanks.gates and style.labels != "plain"
    gates = {layer: own_gates(network, layer) for layer in range(2, last + 1) if shows_gates}
    return _Plan(shown, _fit(tuple(map(len, shown)), bias, names, style), names, gates)


def _without_units(network: Network, plan: _Plan, style: Style) -> Diagram:
    blanks = style.blanks
    title = f"{shortened((not blanks.gates and network.name) or 'Network', 200)} ({shape_name(network.sizes)})"
    diagram = Diagram(title, plan.places, style, [], [], [], [], [])
    matrices = blanks.over_gradient(style.gradient) if style.gradient else blanks.over_weights(network.theta)
    heaviest = max(float(np.fmax.reduce(np.abs(matrix), None, initial=0)) for matrix in matrices) or 1.0
    for layer, matrix in enumerate(matrices, 1):
        _add_span(diagram, network.sizes, plan, layer, matrix, heaviest)
    if style.images and style.moving:
        for layer, (indices, centres) in enumerate(zip(plan.shown, plan.places.columns, strict=True), 1):
            held = {index: centre for index, centre in zip(indices, centres, strict=True) if index}
            diagram.layer_images.append(
                _layer_image(style.images(layer, [*held]), [*held.values()], plan.places.radius)
            )
    return diagram


def _add_units(diagram: Diagram, network: Network, plan: _Plan, layer: int, trace: Trace | None) -> None:
    style, places, indices = diagram.style, plan.places, plan.shown[layer - 1]
    values = _unit_values(trace, layer, style)
    scale = max([1.0, *(abs(value) for value in values if not math.isnan(value))])
    images = {}
    if style.images and not style.moving:
        numbers = [index for index in indices if index]
        images = dict(zip(numbers, style.shade(style.images(layer, numbers)), strict=True))
    units = []
    for index, (x, y) in zip(indices, places.columns[layer - 1], strict=True):
        if index is None:
            diagram.omissions.append(Omission(x, y, network.sizes[layer - 1]))
            continue
        value = values[index - 1] if index and values else None
        gate = (plan.gates[layer][index - 1] if index and layer in plan.gates else None) or ""
        shows_delta = index and layer in (style.delta or ())
        text = "" if value is None else fixed(value, style.decimals) if layer > 1 and not shows_delta else short(value)
        text = BLANK if trace is None and (layer, index) in style.blanks.units else text
        fill = 0 if text == BLANK else round(0.3 * abs(value or 0) / scale, 2)
        colour = colours.GATES.get(gate, colours.NEUTRAL)
        caption = gate if places.has_captions and gate in _CAPTIONS else ""
        symbol = Symbol("δ", str(index), layer) if shows_delta else unit_symbol(network.sizes, layer, index)
        name, image = plan.names.get((layer, index), ""), images.get(index)
        has_alias = layer < len(network.sizes) and not shows_delta
        own_name = (network.unit_names or {}).get(f"{layer},{index}") if has_alias else None
        alias = _alias(own_name, places.radius, style) if own_name else None
        units.append(Unit(layer, index, x, y, symbol, text, fill, colour, caption, name, image, alias))
    diagram.units.append(units)


def _add_span(
    diagram: Diagram, sizes: tuple[int, ...], plan: _Plan, layer: int, matrix: Matrix, heaviest: float
) -> None:
    span, style, gates = plan.places.spans[layer - 1], diagram.style, plan.gates.get(layer + 1)
    sources, targets = plan.shown[layer - 1], [index for index in plan.shown[layer] if index != 0]
    focus_layer, focus_unit = style.focus or (0, 0)
    focus_source = focus_unit if focus_layer == layer else None
    focus_target = focus_unit if focus_layer == layer + 1 else None
    crossing, paths, is_plain = style.crossing, style.paths, style.labels == "plain"
    boldest = 4.5 if max(map(len, plan.places.columns)) <= 4 else 2.4
    # Beside a layer with units left out, a cloud of labels on the few edges drawn would tell nothing.
    all_labelled = span[0][0].usual.label is not None and not (style.focus and None in (*sources, *targets))
    shown = matrix.take([(u or 1) - 1 for u in targets], axis=0).take([v or 0 for v in sources], axis=1)
    all_widths = (0.6 + boldest * (np.abs(shown) / heaviest)).round(1)
    edges, labels = [], []
    for u, tracks, weights, widths in zip(targets, span, shown.tolist(), all_widths.tolist(), strict=True):
        if u is None:
            continue
        gate_colour = colours.GATES.get(gates[u - 1] or "") if gates else None
        for v, track, weight, width in zip(sources, tracks, weights, widths, strict=True):
            if v is None:
                continue
            key = f"{layer},{u},{v}"
            # δ does not go back to a bias unit.
            aside = crossing is not None and (layer != crossing or (v == 0 and bool(style.delta)))
            labelled = all_labelled or (not aside and (u == focus_target or v == focus_source))
            on_path = paths is not None and paths.has_edge(layer, u, v)
            faint = bool(focus_layer) and not labelled if crossing is None else aside
            faint = not on_path if paths else faint
            colour = gate_colour or colours.sign_colour(weight)
            line = track.usual
            if labelled and not all_labelled:
                line = track.beside_target if focus_layer == layer else track.beside_source
            if is_plain or math.isnan(weight):
                width, colour = _BLANK_EDGE, colours.NEUTRAL
            path, apart = line.path, 0
            if not faint and colour == colours.NEGATIVE:
                width = max(width / 2, _THINNEST_DOUBLE)
                apart = round(width + _DOUBLE_GAP)
                path = doubled(line.points, apart)
            edges.append(Edge(key, line, path, apart, colour, width, v == 0, faint, on_path))
            if labelled and line.label and _LABEL_HEIGHTS[style.labels]:
                symbol = weight_symbol(layer, u, v)
                ends = _ends(sizes, layer, u, v)
                labels.append(EdgeLabel(key, *line.label, short(weight), symbol, ends, weight, colour, on_path))
    diagram.edges.append(edges)
    diagram.labels.append(labels)


@cached
def _ends(sizes: tuple[int, ...], layer: int, u: int, v: int) -> str:
    return f"from {unit_symbol(sizes, layer, v) if v else 'the bias unit'} to {unit_symbol(sizes, layer + 1, u)}"


def _layer_image(shades: Shades, centres: list[Point], radius: int) -> LayerImage:
    (x, first), side, rows = centres[0], 2 * radius - 2, shades.strengths.shape[1]
    # The units are evenly spaced. A pixel is stretched a little, so that a whole number of them lie between two.
    pitch = min((below - above for (_, above), (_, below) in pairwise(centres)), default=side)
    pixel = pitch / round(pitch * rows / side)
    tops = [round((y - first) / pixel) for _, y in centres]
    top, height = first - rows * pixel / 2, (tops[-1] + rows) * pixel
    return LayerImage(x - side / 2, round(top, 2), side, round(height, 2), shaded_column(shades, tops))


def _notes(paths: Paths, units: Iterable[Unit], rows: int, radius: int) -> Iterator[PlacedNote]:
    """δ stands above a unit and its local derivatives below. A crowded diagram has only the latter, to the right."""
    for unit in units:
        key, factors = f"{unit.layer},{unit.number}", paths.factors_at(unit.layer, unit.number)
        if rows <= _MOST_NOTED_ROWS:
            if slope := paths.slope_at(unit.layer, unit.number):
                yield PlacedNote(key, unit.x, unit.y - radius - 6, Note(slope), beside=False)
            for line, note in enumerate(factors, 1):
                yield PlacedNote(key, unit.x, unit.y + radius + 1 + _NOTE_HEIGHT * line, note, beside=False)
        elif paths.has_unit(unit.layer, unit.number):  # Beside a source stands the label of its weight.
            x = unit.x + radius + 6 + (text_width(unit.name, on_page=True) + 8 if unit.name else 0)
            for line, note in enumerate(factors, 1):
                yield PlacedNote(key, x, unit.y + 4 + _NOTE_HEIGHT * (line - (len(factors) + 1) / 2), note, beside=True)


def _clear_of(labels: Iterable[EdgeLabel], placed: PlacedNote) -> PlacedNote:
    """Where layers stand close, a note slides sideways, away from the weights on its own line."""
    level = [label for label in labels if abs(label.y - (placed.y - 4)) < _NOTE_HEIGHT + 1]

    def overlap(shift: int) -> float:
        """Squared, so that a note with no room stands midway."""
        reaches = ((label.x, (_NOTE_SIZE * text_width(placed.note.text, True) + label.width) / 2) for label in level)
        return sum(max(reach + _NOTE_GAP - abs(placed.x + shift - x), 0) ** 2 for x, reach in reaches)

    return placed._replace(x=placed.x + min(_NOTE_SHIFTS, key=overlap)) if overlap(0) else placed


def _shown_units(layer: int, size: int, has_bias: bool, focus: tuple[int, int] | None) -> list[int | None]:
    """The units of a column from the top: 0 is the bias, and None stands for those left out."""
    units: list[int | None] = list(range(1, size + 1))
    if size > MOST_UNITS_SHOWN:
        fourth = focus[1] if focus and focus[0] == layer and 4 < focus[1] < size - 1 else 4
        units = [1, 2, 3, fourth, None, size - 1, size]
    return [0, *units] if has_bias else units


def _unit_values(trace: Trace | None, layer: int, style: Style) -> list[float]:
    if trace is None or layer > (style.reached or layer):
        return []
    shown = (style.delta or {}).get(layer, trace.a[layer])[:1]
    values: list[float] = style.blanks.over_values({layer: shown})[layer][0].tolist()
    return values


def _longest_name(layers: int, width: int | None) -> int:
    """In characters. On a page, the names on both sides share the width that the layers leave."""
    return min(max((width - 200 * layers + 80) // 16, 12), 28) if width else 40


def _side_names(network: Network, longest: int) -> dict[tuple[int, int], str]:
    """The names beside the first and last columns, by (layer, unit)."""
    outputs = network.sizes[-1]
    names = {(1, unit): name for unit, name in enumerate(network.inputs or (), 1) if name != f"x{subscript(unit)}"}
    if network.classes and network.classes != (0, 1):
        names |= {(len(network.sizes), unit): str(name) for unit, name in enumerate(network.classes[-outputs:], 1)}
    for key, name in (network.unit_names or {}).items():
        layer, unit = place_of(key)
        if layer == len(network.sizes):
            names[layer, unit] = name
    return {unit: shortened(name, longest) for unit, name in names.items()}


def _alias(name: str, radius: int, style: Style) -> Alias:
    for longest in range(min(len(name), 20), 0, -1):
        text = shortened(name, longest)
        size = min(0.56 * radius, 14 * 1.95 * radius / text_width(text, bool(style.width)))
        if size >= _SMALLEST_NAME:
            break
    return Alias(text, round(size, 1))


def _fit(rows: tuple[int, ...], bias: tuple[bool, ...], names: dict[tuple[int, int], str], style: Style) -> Layout:
    left = _margin((name for (layer, _), name in names.items() if layer == 1), style)
    right = _margin((name for (layer, _), name in names.items() if layer > 1), style)
    shape = Shape(rows, bias, (left, right), _LABEL_HEIGHTS[style.labels], square=bool(style.images))
    if style.paths and max(rows) > _MOST_NOTED_ROWS:
        shape = shape._replace(margins=(left, right + _NOTE_WIDTH))
    elif style.paths:
        shape = shape._replace(margins=(max(left, _NOTE_MARGIN), max(right, _NOTE_MARGIN)), least_pitch=_NOTED_PITCH)
    return layout(shape, style.width, style.height, style.compact)


def _margin(names: Iterable[str], style: Style) -> int:
    """From the centre of an outer column to the figure's side."""
    margin = (PAGE_MARGIN if style.images else _BARE_MARGIN) + int(
        max((text_width(name, bool(style.width)) for name in names), default=0)
    )
    return max(margin, PAGE_MARGIN) if style.width else margin
