"""The `thetalab` command."""

import argparse


def main() -> int:
    import uvicorn

    parser = argparse.ArgumentParser()
    parser.add_argument("command", nargs="?")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--no-browser", action="store_true")
    uvicorn.run("thetalab.web.application:create_app", factory=True, port=parser.parse_args().port, log_level="warning")
    return 0
