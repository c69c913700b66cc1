"""A worker's process and the two pipes to it. Threads tend them, so that nothing here can block."""

import contextlib
import os
import pickle
import queue
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from softmaxlab.classroom.sandbox import Launcher


class Pipes:
    """Pickles go in. Lines come out, and one longer than `longest` bytes is cut."""

    def __init__(self, process: "subprocess.Popen[bytes]", longest: int) -> None:
        self.process, self._longest = process, longest
        self._inbox: queue.Queue[bytes] = queue.Queue(maxsize=8)
        self._outbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._over = False
        for tend in (self._read, self._write):
            threading.Thread(target=tend, daemon=True).start()

    def send(self, message: object) -> None:
        self._outbox.put(message)

    def receive(self, seconds: float) -> bytes | None:
        """The next line, which is empty after the last; or None if none comes in time."""
        try:
            return self._inbox.get(timeout=max(0, seconds))
        except queue.Empty:
            return None

    def complaint(self) -> str:
        """The last thing that a worker said before it could start."""
        self._end()
        assert self.process.stderr
        lines = self.process.stderr.read(10_000).decode(errors="replace").splitlines()
        return lines[-1] if lines else "it may need more --memory"

    def close(self) -> None:
        self._end()
        self._over = True
        self._outbox.put(None)
        while self.receive(0) is not None:
            pass
        assert self.process.stderr
        self.process.stderr.close()

    def _end(self) -> None:
        """End the worker and what it started. In the sandbox, everything dies with bubblewrap."""
        if self.process.returncode is None:
            if sys.platform == "win32":
                self.process.kill()
            else:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as pipe:
            while not self._over and (line := pipe.readline(self._longest)):
                self._inbox.put(line)
        self._inbox.put(b"")

    def _write(self) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError), self.process.stdin as pipe:
            while (message := self._outbox.get()) is not None:
                pickle.dump(message, pipe)
                pipe.flush()


@contextlib.contextmanager
def started(launcher: Launcher, longest: int) -> Iterator[Pipes]:
    scratch = Path(tempfile.gettempdir(), f"softmaxlab-{secrets.token_hex(8)}")
    pipes = Pipes(launcher.start(str(scratch)), longest)
    try:
        yield pipes
    finally:
        # First while the worker could still do it, should we be killed; then for what it adds.
        shutil.rmtree(scratch, ignore_errors=True)
        pipes.close()
        shutil.rmtree(scratch, ignore_errors=True)
