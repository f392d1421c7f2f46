"""A server on loopback for the length of a benchmark."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import httpx
import psutil

THETALAB = [sys.executable, "-m", "thetalab"]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running_server(*options: str) -> Iterator[str]:
    with serving([*THETALAB, "serve", "--no-browser", *options]) as (url, _):
        yield url


@contextmanager
def serving(command: list[str]) -> Iterator[tuple[str, psutil.Process]]:
    """Run a command that takes --port, from the moment that it answers."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with (
        httpx.Client(trust_env=False) as client,
        psutil.Popen([*command, "--port", str(port)], stdout=subprocess.DEVNULL) as process,
    ):
        try:
            while process.poll() is None:
                try:
                    client.get(url)
                    break
                except httpx.TransportError:
                    time.sleep(0.01)
            yield url, process
        finally:
            process.terminate()


@contextmanager
def file_server(folder: Path) -> Iterator[tuple[str, set[Path]]]:
    """Its address, and the files that it has sent."""
    sent = set()

    class Handler(SimpleHTTPRequestHandler):
        def log_error(self, *_: object) -> None:
            """A missing icon is no news."""

        def log_request(self, *_: object) -> None:
            file = Path(self.translate_path(self.path))
            sent.add(file / "index.html" if file.is_dir() else file)

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", sent
        server.shutdown()


def megabytes(process: psutil.Process) -> float:
    """The resident memory of a process and its children."""
    total = 0
    with suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            total += member.memory_info().rss
    return total / 1e6
