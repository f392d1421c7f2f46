"""A server on loopback for the length of a benchmark."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import httpx


@contextmanager
def running_server(*options: str) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    command = [sys.executable, "-m", "thetalab", "serve", "--port", str(port), "--no-browser", *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process, httpx.Client(trust_env=False) as client:
        try:
            while process.poll() is None:
                try:
                    client.get(url)
                    break
                except httpx.TransportError:
                    time.sleep(0.01)
            yield url
        finally:
            process.terminate()
