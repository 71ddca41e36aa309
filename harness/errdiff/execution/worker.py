"""A process of the pool. It takes one job at a time, and sends back a replay for each script."""

import contextlib
import multiprocessing
import os
import signal
import threading
from dataclasses import replace
from multiprocessing.connection import Connection

from errdiff.execution.job import Job, Replay
from errdiff.execution.replayer import Replayer
from errdiff.execution.settings import Settings
from errdiff.model.result import Role

# A forked worker would inherit our threads' locks, and our hold on builds.
_CONTEXT = multiprocessing.get_context("spawn")


class Worker:
    """The pool's end of it."""

    job: Job

    def __init__(self, settings: Settings) -> None:
        self.roles_left: list[Role] = []
        self.connection, theirs = _CONTEXT.Pipe()
        self._process = _CONTEXT.Process(target=_serve, args=(theirs, settings))
        self._process.start()
        theirs.close()

    def send(self, job: Job) -> None:
        self.job, self.roles_left = job, list(job.roles)
        with contextlib.suppress(ConnectionError):  # `receive` reports it
            self.connection.send(job)

    def receive(self) -> Replay | None:
        """None if the process has died."""
        try:
            replay: Replay = self.connection.recv()
        except (EOFError, ConnectionError):
            return None
        del self.roles_left[0]
        return replace(replay, job=self.job)  # ours, which shares its case with the others

    def interrupt(self) -> None:
        """An idle worker ends by itself when its connection closes."""
        if self.roles_left:
            self._process.terminate()
        self.connection.close()

    def join(self) -> int | None:
        self._process.join()
        return self._process.exitcode


def _serve(connection: Connection, settings: Settings) -> None:
    # Ctrl-C reaches the pool too, which then tells us, once. SIG_IGN would pass to the scripts.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    threading.Thread(target=_end_with_the_pool, daemon=True).start()
    endings = KeyboardInterrupt, EOFError, ConnectionError
    with contextlib.suppress(*endings), Replayer(settings) as replayer:
        while True:
            for replay in replayer.replay(connection.recv()):
                connection.send(replay)


def _end_with_the_pool() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
