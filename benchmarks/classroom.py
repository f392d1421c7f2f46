"""A class on one server with two workers: `python benchmarks/classroom.py [SECONDS [STUDENTS]]`. Loopback only.

Students edit twice a second, sending what the page sends. Five more train: three with Play and two with Solve.
"""

import asyncio
import random
import re
import sys
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from serving import THETALAB, megabytes, serving

from thetalab.server.wire import pack, unpack
from thetalab.workbench.messages import Message
from thetalab.workbench.panels import PANELS
from thetalab.workbench.state.conversion import document_of
from thetalab.workbench.state.store import MatrixCache
from thetalab.workbench.state.workspace import Workspace

NETWORKS = ["xnor", "xor", "and", "example", "logistic", "multiclass"]
SOLVE = {"type": "solve"}
PLAY = {"type": "descend", "epochs": 10, "frames": 6}
WARM_UP_SECONDS = 10


@dataclass
class Tally:
    until: float
    edit_milliseconds: list[float] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    @property
    def running(self) -> bool:
        return time.monotonic() < self.until


class Tab:
    """A bare HTTP client, since the load shares the server's cores and a full one would take a third of them."""

    def __init__(self, port: int, preset: str) -> None:
        self.port, self.streams = port, None
        self.document = document_of(Workspace.of_preset(preset), MatrixCache()).model_dump(by_alias=True)

    async def post(self, body: bytes) -> bytes:
        self.streams = self.streams or await asyncio.open_connection("127.0.0.1", self.port)
        reader, writer = self.streams
        writer.write(b"POST /page/messages HTTP/1.1\r\nHost: class\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
        head = await reader.readuntil(b"\r\n\r\n")
        if length := re.search(rb"content-length: (\d+)", head):
            return await reader.readexactly(int(length[1]))
        chunks = []
        while size := int(await reader.readline(), 16):
            chunks.append((await reader.readexactly(size + 2))[:-2])
        await reader.readline()
        return b"".join(chunks)

    async def update(self, tally: Tally, action: dict[str, Any] | None = None) -> None:
        solves = action == SOLVE
        request = {"document": self.document, "panels": [] if solves else list(PANELS), "action": action}
        reply = await self.post(pack(Message.of(request | {"frame": {"moving": action == PLAY}})))
        failed = b'"body":{"panels"' not in reply[:40] or (solves and b'"refusal"' in reply)
        tally.counts["errors"] += failed
        if action and not (solves or failed):
            content = unpack(reply).json()
            self.document = content["document"]
            tally.counts["Play frames"] += len(content["glimpses"]) + (action == PLAY)


async def edit(tab: Tab, tally: Tally, rng: random.Random) -> None:
    due = time.monotonic() + rng.random() / 2
    while tally.running:
        await asyncio.sleep(due - time.monotonic())
        row = rng.choice(rng.choice(tab.document["network"]["theta"]))
        row[rng.randrange(len(row))] = round(rng.uniform(-30, 30), 1)
        began = time.monotonic()
        await tab.update(tally)
        tally.edit_milliseconds.append(1000 * (time.monotonic() - began))
        due = max(due + rng.uniform(0.25, 0.75), time.monotonic())


async def train(tab: Tab, tally: Tally, solve: bool) -> None:
    tab.document["view"]["mode"] = "train"
    await tab.update(tally, {"type": "open_dataset", "id": "spiral"})
    while tally.running:
        if solve:
            await tab.update(tally, SOLVE)
            tally.counts["solves"] += 1
        else:
            await asyncio.gather(tab.update(tally, PLAY), asyncio.sleep(0.1))


async def hold_class(seconds: float, students: int) -> None:
    with serving([*THETALAB, "serve", "--workers", "2", "--no-browser"]) as (url, server):
        port, tally = urlsplit(url).port, Tally(time.monotonic() + WARM_UP_SECONDS + seconds)
        await asyncio.sleep(3)  # Lets the second worker start, or the first would accept every connection.
        people = [edit(Tab(port, NETWORKS[n % len(NETWORKS)]), tally, random.Random(n)) for n in range(students)]
        everyone = asyncio.gather(*people, *(train(Tab(port, "xor"), tally, solve=n < 2) for n in range(5)))
        await asyncio.sleep(WARM_UP_SECONDS - 3)
        tally.edit_milliseconds.clear()
        memory = []
        for _ in range(5):
            await asyncio.sleep(seconds / 5 - 0.1)
            memory.append(f"{megabytes(server):.0f}")
        await everyone
    median, slow = np.percentile(tally.edit_milliseconds, [50, 95])
    rate = len(tally.edit_milliseconds) / seconds
    print(f"{students} students, {seconds:.0f} s: {rate:.0f} edits a second")
    print(f"edits: median {median:.0f} ms, 95th percentile {slow:.0f} ms (target 50 ms)")
    print(", ".join(f"{number} {what}" for what, number in tally.counts.items()))
    print(f"memory at each fifth: {', '.join(memory)} MB")


if __name__ == "__main__":
    seconds, students = [*map(int, sys.argv[1:]), *[30, 100][len(sys.argv) - 1 :]]
    asyncio.run(hold_class(seconds, students))
