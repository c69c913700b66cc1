"""From a submission to its marks."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from softmaxlab.checking import Chapter, Exercise, Result
from softmaxlab.checking.exercise import Observation
from softmaxlab.checking.kind import LARGEST_OBSERVATION
from softmaxlab.checking.values import describe_error
from softmaxlab.classroom.course import Course
from softmaxlab.classroom.errors import UngradableError
from softmaxlab.classroom.runner import Limits, Run, Runner
from softmaxlab.classroom.sandbox import Launcher
from softmaxlab.classroom.submissions import Submission
from softmaxlab.running import marking

_MOST_FEEDBACK = 10_000


@dataclass(frozen=True)
class Grade:
    """One submission's marks. One that could not be graded has no results, and a cause."""

    submission: Submission
    status: str
    chapters: tuple[int, ...] = ()
    results: Sequence[Result] = ()
    notes: Sequence[str] = ()
    cause: str = ""

    @property
    def score(self) -> float | None:
        return round(sum(result.score for result in self.results), 2) if self.results else None

    @property
    def max_score(self) -> float | None:
        return sum(result.max_score for result in self.results) if self.results else None


class Grader:
    """Runs submissions elsewhere, and judges here what they leave. `seed` makes fresh inputs."""

    def __init__(self, course: Course, launcher: Launcher, limits: Limits, seed: int) -> None:
        self._course, self._exercises = course, course.with_fresh_inputs(seed)
        names = {name for e in self._exercises.values() for name in (e.id, e.variable)}
        private = [self._exercises[name].kind for name in course.private_ids]
        largest = max([LARGEST_OBSERVATION, *(kind.largest_observation for kind in private)])
        self._runner = Runner(launcher, limits, self._reply, self._asked, names, largest)
        # A notebook that looks at a verdict would otherwise cost two judgements of each answer.
        self._judge_text = lru_cache(maxsize=32)(
            lambda name, text: self._exercises[name].judge(json.loads(text))
        )

    def grade(self, submission: Submission) -> Grade:
        """Run a notebook afresh and judge its answers."""
        try:
            run = self._runner.run(submission.read(), submission.path)
        except UngradableError as error:
            return Grade(submission, error.status, cause=str(error))
        except Exception as error:  # A fault of ours must not cost the rest of the class.
            return Grade(submission, "crashed", cause=f"grading failed: {describe_error(error)}")
        chapters = self._chapters(run.named)
        counted = [e.id for chapter in chapters for e in chapter.exercises]
        results = [self._result(name, run) for name in counted]
        strays = [
            f"`{self._exercises[name].variable}` belongs to another chapter, and is not counted."
            for name in run.answers
            if name not in counted and self._result(name, run).status != "unanswered"
        ]
        status = "review" if any(result.status == "undecided" for result in results) else "graded"
        numbers = tuple(chapter.number for chapter in chapters)
        return Grade(submission, status, numbers, results, run.notes + strays)

    def _result(self, name: str, run: Run) -> Result:
        try:
            report = json.loads(run.answers[name])["report"]
            result = marking.mark(name, report, self._judge, name in self._course.private_ids)
        except Exception as error:
            return self._failed(name, error)
        feedback, printed = result.feedback[:_MOST_FEEDBACK], result.printed[:_MOST_FEEDBACK]
        return replace(result, feedback=feedback, printed=printed)

    def _reply(self, name: str, observation: Observation) -> Result:
        if name in self._course.private_ids:  # A verdict would let it try every answer.
            points = self._exercises[name].points
            return Result(name, "undecided", 0, points, "This is marked after you hand in.")
        try:
            return self._judge(name, observation)
        except Exception as error:
            return self._failed(name, error)

    def _judge(self, name: str, observation: Observation) -> Result:
        return self._judge_text(name, json.dumps(observation))

    def _failed(self, name: str, error: Exception) -> Result:
        """For a forged observation, or a fault in a private exercise."""
        why = f"The check failed with `{describe_error(error)}`, so a person should mark this."
        return Result(name, "undecided", 0, self._exercises[name].points, why)

    def _asked(self, named: Collection[str]) -> list[Exercise]:
        """Its chapters' exercises, and any others of the book's that a notebook names."""
        counted = {e.id for chapter in self._chapters(named) for e in chapter.exercises}
        return [
            e
            for e in self._exercises.values()
            if e.id in counted or (_is_named(e, named) and e.id not in self._course.private_ids)
        ]

    def _chapters(self, named: Collection[str]) -> list[Chapter]:
        """The chapter with most answers named, and any other that has at least half of its own."""
        chapters = self._course.chapters.values()
        counts = [sum(_is_named(e, named) for e in chapter.exercises) for chapter in chapters]
        if not max(counts):
            raise UngradableError(
                "it names no answer; begin from a notebook made by `softmaxlab start`, and give "
                "--exercises for private ones",
                "no-answers",
            )
        return [
            chapter
            for chapter, count in zip(chapters, counts, strict=True)
            if count == max(counts) or 2 * count >= len(chapter.exercises)
        ]


def _is_named(exercise: Exercise, named: Collection[str]) -> bool:
    return exercise.variable in named or exercise.id in named
