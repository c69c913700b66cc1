"""The process in which a submission is read and run. It reports JSON messages, and never a score.

It announces each step before taking it. If a step hangs or kills the process, the parent knows
which, and starts again with that step among those to skip.

Starting this process is most of what grading costs, so it imports as little as it can.
"""

import contextlib
import json
import os
import pickle
import sys
from collections.abc import Collection, Mapping
from typing import Any, BinaryIO, NamedTuple

from softmaxlab.checking import Exercise, Result
from softmaxlab.checking.exercise import Observation
from softmaxlab.running import answers
from softmaxlab.running.interpreter import Step
from softmaxlab.running.notebook import NotebookError, code_cells, words_in

MAX_FILE_BYTES = 100_000_000
MAX_PROCESSES = 32
MAX_NOTES = 50
#: With no sandbox to end with the grader, this variable names a folder to make and work in.
SCRATCH = "SOFTMAXLAB_SCRATCH"


class Job(NamedTuple):
    """What the worker is told first. It replies with those of `names` that the notebook has."""

    #: The notebook and its helpers, by their paths.
    files: Mapping[str, bytes]
    notebook: str
    names: Collection[str]
    #: How each step was stopped in an earlier run.
    stopped: Mapping[Step, str]
    megabytes: int
    is_confined: bool


class Questions(NamedTuple):
    """What it is told next: exercises that hold no right answers, and a size for observations."""

    exercises: Mapping[str, Exercise]
    largest: int


class _Worker:
    def __init__(self, job: Job, inward: BinaryIO, outward: BinaryIO) -> None:
        self._job, self._inward, self._outward = job, inward, outward

    def run(self) -> None:
        try:
            cells = code_cells(self._job.files[self._job.notebook])
        except NotebookError as error:
            return self._send(unreadable=str(error))
        except MemoryError:
            return self._send(unreadable="it is too large to read within --memory")
        self._send(named=sorted(words_in(cells).intersection(self._job.names)))
        self._questions: Questions = pickle.load(self._inward)
        self._lay_out_files()
        pid = os.getpid()

        def begin(step: Step) -> str:
            if os.getpid() != pid:  # The notebook forked, and its copy has come back here.
                os._exit(0)
            self._send(step=step)
            return self._job.stopped.get(step, "")

        run = answers.run(cells, self._questions.exercises, begin, self._judge)
        for name, report in run.reports.items():
            observations = list(map(self._bounded, report["observations"]))
            self._send(answer=name, report=report | {"observations": observations})
        notes = dict.fromkeys(ran.mishap.text for ran in run.history if ran.mishap)
        return self._send(notes=list(notes)[:MAX_NOTES])

    def _lay_out_files(self) -> None:
        for name, content in self._job.files.items():
            with contextlib.suppress(OSError, ValueError):  # Whatever needs it will say so.
                os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
                with open(name, "wb") as file:
                    file.write(content)
        with contextlib.suppress(OSError, ValueError):
            os.chdir(os.path.dirname(self._job.notebook) or ".")
        sys.path.insert(0, "")
        sys.argv = ["ipykernel_launcher.py"]

    def _judge(self, exercise_id: str, observation: Observation) -> Result:
        self._send(judge=exercise_id, observation=self._bounded(observation))
        result: Result = pickle.load(self._inward)
        return result

    def _bounded(self, observation: Observation) -> Observation:
        if len(json.dumps(observation)) > self._questions.largest:
            return {"unusable": "Your answer is far larger than a right one."}
        return observation

    def _send(self, **message: Any) -> None:
        self._outward.write(json.dumps(message).encode() + b"\n")
        self._outward.flush()


def main() -> None:
    """Take a job from standard input, then run it with no input and with its output discarded."""
    inward, outward = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    if scratch := os.environ.pop(SCRATCH, ""):
        os.mkdir(scratch, 0o700)
        os.chdir(scratch)
        worker = os.getpid()
        if sys.platform != "win32" and os.fork() == 0:
            for descriptor in (1, 2, outward.fileno()):
                os.close(descriptor)
            _outlive_grader(inward, worker, scratch)
    job: Job = pickle.load(inward)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    sys.stdout = sys.stderr = os.fdopen(nowhere, "w", encoding="utf-8", errors="replace")
    if sys.platform != "win32":
        _limit(job)
    _Worker(job, inward, outward).run()


def _outlive_grader(inward: BinaryIO, worker: int, scratch: str) -> None:
    """If the grader is killed, end the worker, remove its files, and end what it started."""
    import select
    import shutil
    import signal

    hangup = select.poll()
    hangup.register(inward, select.POLLHUP)
    hangup.poll()
    with contextlib.suppress(ProcessLookupError):
        os.kill(worker, signal.SIGKILL)
    shutil.rmtree(scratch, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)


def _limit(job: Job) -> None:
    import resource

    limits = {
        resource.RLIMIT_AS: job.megabytes * 10**6,
        resource.RLIMIT_FSIZE: MAX_FILE_BYTES,
        resource.RLIMIT_CORE: 0,
    }
    if job.is_confined:  # Otherwise this would count the instructor's own processes.
        limits[resource.RLIMIT_NPROC] = MAX_PROCESSES
    for kind, most in limits.items():
        with contextlib.suppress(ValueError):  # It is lower already, or macOS refuses.
            resource.setrlimit(kind, (most, most))
