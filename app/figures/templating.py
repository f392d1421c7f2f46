"""The Jinja environment that draws figures and pages."""

from functools import lru_cache
from importlib.resources import files

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..core.notation import count, subscript, theta_name, weight_name
from . import colours, numbers
from .symbols import Symbol, unit_symbol, weight_symbol

TEMPLATES = Environment(
    loader=FileSystemLoader(str(files("thetalab.templates"))),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters.update(
    exact=numbers.exact, rounded=numbers.rounded, fixed=numbers.fixed, short=numbers.short, subscript=subscript
)
# For macros of a few hashable arguments, such as symbols and axes, that every edit prints again.
TEMPLATES.filters["cached"] = lru_cache(maxsize=2048)
TEMPLATES.globals.update(
    colours=colours,
    count=count,
    Symbol=Symbol,
    theta_name=theta_name,
    unit_symbol=unit_symbol,
    weight_name=weight_name,
    weight_symbol=weight_symbol,
)


def render(template: str, **context: object) -> str:
    return TEMPLATES.get_template(template).render(context)
