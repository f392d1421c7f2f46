"""A page's requests and their replies, as a widget's messages. static/js/notebook/kernel.js is the other end."""

import secrets
import time
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any

from anywidget import AnyWidget
from traitlets import Dict, Unicode

from ..refusals import error_detail
from ..workbench.entry import Replies, action_of
from ..workbench.messages import Message

_TURN_SECONDS = 0.1


class Channel(AnyWidget):
    """A page orders the `first` reply to a request, then each `next` one, and may `close` it at any time.

    So the kernel works only when asked to, and can run a cell or stop Solve between two orders.
    """

    _esm = files("thetalab.static").joinpath("js/notebook/widget.js").read_text("utf-8")
    name = Unicode().tag(sync=True)
    page = Unicode().tag(sync=True)
    latest = Unicode().tag(sync=True)
    """The work and its panels. As a widget's state, it also reaches a page that loads while the kernel is busy."""
    still: "Dict[str, Any]" = Dict().tag(sync=True)
    """The picture that is saved with a Jupyter notebook, for the widget to put in its place."""

    def __init__(self, page: str, answer: Callable[[Message, str, int], Replies]) -> None:
        super().__init__(name=secrets.token_hex(8), page=page)
        self._answer = answer
        self._streams: dict[str, Replies] = {}
        self.on_msg(self._obey)

    def __repr__(self) -> str:
        """All that a front end without widgets shows."""
        return "Theta Lab's workbench is a widget. Where widgets do not show, call show with browser=True."

    def _obey(self, _: object, order: dict[str, Any], parts: Sequence[memoryview]) -> None:
        if "id" not in order:  # anywidget's own.
            return
        id_, kind = order["id"], order["kind"]
        try:
            if kind == "first":
                request = Message(order["body"].encode(), [bytes(part) for part in parts])
                replies = self._answer(request, order["sender"], order["revision"])
                if action_of(request).replies_many_times:
                    self._streams[id_] = replies
                    self._take_turn(id_)
                else:
                    self._reply(id_, [*filter(None, replies)][-1])
            elif kind == "next":
                self._take_turn(id_)
            elif kind == "close" and id_ in self._streams:
                self._streams.pop(id_).close()
            elif kind == "greet":
                self._reply(id_, None)
        except BaseException as error:
            self._reply(id_, Message.of({"refusal": error_detail(f"Python failed: {error!r}", "failure")}))
            raise

    def _take_turn(self, id_: str) -> None:
        ends = time.monotonic() + _TURN_SECONDS
        for reply in self._streams[id_]:
            if reply or time.monotonic() > ends:
                return self._reply(id_, reply, more=True)
        del self._streams[id_]
        return self._reply(id_, None)

    def _reply(self, id_: str, reply: Message | None, more: bool = False) -> None:
        self.send({"id": id_, "body": reply and reply.body.decode(), "more": more}, list(reply.parts) if reply else [])
