"""The Jinja environment that draws figures and pages."""

from collections.abc import MutableMapping
from importlib.resources import files
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...core.notation import bias_apart, count, layer_number, shape_name, spell, subscript, theta_name, weight_name
from .. import colours
from ..marks import marked
from . import numbers
from .formulas import MATHML
from .symbols import Symbol, cached, unit_symbol, weight_symbol


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        # Jinja's ChainMap is copied key by key on every render and include, which costs more than a small panel.
        return {**self.globals, **(d or {})}


TEMPLATES = _Environment(
    loader=FileSystemLoader(str(files("thetalab.templates"))),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters.update(
    cached=cached,
    exact=numbers.exact,
    marked=marked,
    positional=numbers.positional,
    rounded=numbers.rounded,
    fixed=numbers.fixed,
    short=numbers.short,
    tick=numbers.tick,
    subscript=subscript,
)
TEMPLATES.globals.update(
    bias_apart=bias_apart,
    colours=colours,
    count=count,
    layer_number=layer_number,
    MATHML=MATHML,
    on_site=False,
    shape_name=shape_name,
    spell=spell,
    static="static",
    Symbol=Symbol,
    theta_name=theta_name,
    unit_symbol=unit_symbol,
    weight_name=weight_name,
    weight_symbol=weight_symbol,
)


def render(template: str, **context: object) -> str:
    return TEMPLATES.get_template(template).render(context)


def render_macro(template: str, name: str, *arguments: object) -> str:
    return str(getattr(TEMPLATES.get_template(template).module, name)(*arguments))
