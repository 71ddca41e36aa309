"""Progress, as plain lines on standard error: they read the same from workers and in CI logs."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

HEARTBEAT_SECONDS = 15


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@contextmanager
def step(text: str) -> Iterator[None]:
    """Announce long work, and keep showing that it is alive."""
    started = time.monotonic()
    finished = threading.Event()

    def beat() -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            say(f"{text} ({time.monotonic() - started:.0f} s)")

    say(text)
    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
