"""Running a submission in a process of its own, and outliving whatever it does.

Everything that comes back is JSON from a process that the submission controls. None of it is
believed beyond being that submission's answers, and notes on its own mishaps.
"""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from softmaxlab.checking import Exercise
from softmaxlab.classroom import pipes
from softmaxlab.classroom.errors import UngradableError
from softmaxlab.classroom.sandbox import Launcher
from softmaxlab.classroom.usage import Meter
from softmaxlab.classroom.worker import MAX_NOTES, MAX_PROCESSES, Job, Questions
from softmaxlab.running.answers import Judge
from softmaxlab.running.interpreter import Step
from softmaxlab.running.marking import MOST_OBSERVATIONS

#: How many hanging or fatal steps a notebook may have before it is left for a person.
MAX_RESTARTS = 12
_START_SECONDS = 60

#: From the answers' names that a notebook has, to the exercises that it may be asked.
Choose = Callable[[Collection[str]], Collection[Exercise]]


@dataclass(frozen=True)
class Limits:
    """The seconds for each statement and each answer, and the megabytes for a notebook."""

    seconds: float = 10
    megabytes: int = 2000
    #: How many times `seconds` a whole notebook may take, restarts and all.
    whole: int = 30


@dataclass
class Run:
    """What a notebook left. Each answer's message stays unparsed, and so small, until it is due."""

    named: Collection[str] = ()
    answers: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class _StoppedError(Exception):
    """The message says how, as in "ended Python"."""


@dataclass(frozen=True)
class Runner:
    """Runs notebooks. `judge` answers one that looks at what `check` returned."""

    launcher: Launcher
    limits: Limits
    judge: Judge
    choose: Choose
    #: Every name that an answer can have, and a size that no right observation reaches.
    names: Collection[str]
    largest: int

    def run(self, files: Mapping[str, bytes], notebook: str) -> Run:
        """Run a notebook, skipping any statement that hangs or ends the process."""
        job = Job(files, notebook, self.names, {}, self.limits.megabytes, self.launcher.is_confined)
        seconds = _START_SECONDS + self.limits.whole * self.limits.seconds
        while len(job.stopped) <= MAX_RESTARTS:
            with pipes.started(self.launcher, (MOST_OBSERVATIONS + 1) * self.largest) as worker:
                attempt = _Attempt(self, worker, seconds)
                try:
                    return attempt.run(job)
                except _StoppedError as how:
                    if attempt.step is None or attempt.step in job.stopped:
                        raise UngradableError(f"the process running it {how}", "crashed") from None
                    job = job._replace(stopped={**job.stopped, attempt.step: str(how)})
            seconds = attempt.seconds_left
        raise UngradableError(f"it hung or ended Python more than {MAX_RESTARTS} times", "crashed")


class _Attempt:
    """One worker's run, and the time that each of its steps has taken."""

    def __init__(self, runner: Runner, worker: pipes.Pipes, seconds_left: float) -> None:
        self._runner, self._worker, self._limits = runner, worker, runner.limits
        self._meter = Meter(worker.process.pid, runner.limits.megabytes)
        self._spent: dict[Step | None, float] = defaultdict(float)
        self._statement: Step | None = None
        self.step: Step | None = None
        self.seconds_left = seconds_left

    def run(self, job: Job) -> Run:
        self._worker.send(job)
        match self._receive()[1]:
            case {"unreadable": str(cause)}:
                raise UngradableError(cause)
            case {"named": list(named)}:
                asked = {e.id: e.blinded() for e in self._runner.choose(named)}
                self._worker.send(Questions(asked, self._runner.largest))
                return self._listen(Run(named), asked)
        raise _StoppedError(f"did not start: {self._worker.complaint()}")

    def _listen(self, run: Run, asked: Collection[str]) -> Run:
        while True:
            line, message = self._receive()
            match message:
                case {"step": [str(cell), str(place), str(name)]} if len(line) < 1000:
                    self.step = cell, place, name
                    if name:
                        self._spent.pop(self.step, None)
                    else:  # A statement resumes after each `check` in it.
                        self._statement = self.step
                    self._enforce_time()
                case {"answer": str(name), "report": _} if name in asked:
                    run.answers[name] = line
                case {"judge": str(name), "observation": seen} if name in asked:
                    began = time.process_time()
                    self._worker.send(self._runner.judge(name, seen))
                    self.seconds_left -= time.process_time() - began
                case {"notes": list(notes)}:
                    run.notes = [note[:500] for note in notes[:MAX_NOTES] if isinstance(note, str)]
                    return run
                case _:
                    raise _StoppedError("ended Python")

    def _receive(self) -> tuple[bytes, Any]:
        while True:
            if time.monotonic() >= self._meter.due:
                self._measure()
            if (line := self._worker.receive(self._meter.due - time.monotonic())) is not None:
                try:
                    return line, json.loads(line)
                except (ValueError, RecursionError):
                    return line, None

    def _measure(self) -> None:
        usage = self._meter.sample()
        self.seconds_left -= usage.seconds
        for step in {self.step, self._statement}:
            self._spent[step] += usage.seconds
        if usage.megabytes > self._limits.megabytes:
            raise _StoppedError(f"used more than {self._limits.megabytes} MB")
        if usage.processes > MAX_PROCESSES + 2:  # Two are bubblewrap's.
            raise _StoppedError(f"started more than {MAX_PROCESSES} processes")
        self._enforce_time()

    def _enforce_time(self) -> None:
        if self.seconds_left <= 0:
            raise UngradableError("it ran past the time limit for a whole notebook", "crashed")
        allowed = self._limits.seconds if self.step else _START_SECONDS
        if self._spent.get(self.step, 0) > allowed:
            raise _StoppedError(f"ran for more than {allowed:g} s")
