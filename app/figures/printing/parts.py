"""Parts of a panel that are drawn again only when what they print has changed."""

import threading
from collections.abc import Callable
from hashlib import blake2b

from cachetools import LRUCache, cached
from markupsafe import Markup

from ...core.notation import current_notation
from ...json_text import to_json

CUT = Markup("<!--cut-->")
"""During Play it stands before and after each piece of a panel that changes with every frame."""


def _key(tag: str, name: str, macro: Callable[..., str], *arguments: object) -> object:
    return tag, name, macro, current_notation(), blake2b(to_json(arguments)).digest()


@cached(LRUCache(2**23, getsizeof=len), _key, threading.Lock())
def part(tag: str, name: str, macro: Callable[..., str], *arguments: object) -> Markup:
    """The macro must be imported without context, so that its arguments are all it can print."""
    return Markup(f'<{tag} data-part="{name}">{macro(*arguments)}</{tag}>')
