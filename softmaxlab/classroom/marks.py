"""What is kept of a class's grades once each one's feedback is written: a short row for each."""

import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from softmaxlab.checking.result import Status
from softmaxlab.classroom.grading import Grade
from softmaxlab.classroom.students import Student


@dataclass(frozen=True, slots=True)
class Answer:
    status: Status
    score: float
    mistake: str


@dataclass(slots=True)
class Mark:
    """One submission, and its `answers` by exercise."""

    student: Student
    owner: object
    place: str
    page: str
    chapters: tuple[int, ...]
    status: str
    score: float | None
    max_score: float | None
    answers: dict[str, Answer]
    #: What a person should look at, if anything.
    concern: str
    #: Whether it is a scratch notebook that earns nothing, or a handout with nothing filled in.
    is_blank: bool


def mark_of(grade: Grade, page: str) -> Mark:
    undecided = defaultdict(list)
    for result in (result for result in grade.results if result.status == "undecided"):
        undecided[textwrap.shorten(result.feedback, 200)].append(result.exercise_id)
    causes = " ".join(f"{', '.join(names)}: {why}" for why, names in undecided.items())
    is_scratch = "Untitled" in grade.submission.path and grade.score == 0 and not undecided
    is_untouched = {result.status for result in grade.results} == {"unanswered"}
    return Mark(
        grade.submission.student,
        grade.submission.owner,
        grade.submission.file.place,
        page,
        grade.chapters,
        grade.status,
        grade.score,
        grade.max_score,
        {
            sys.intern(r.exercise_id): Answer(r.status, r.score, sys.intern(r.mistake))
            for r in grade.results
        },
        causes.replace("`", "") or grade.cause,
        is_scratch or is_untouched or grade.status == "no-answers",
    )


class Marks:
    """A class's marks. A blank file beside its owner's real work is among the `strays`."""

    def __init__(self, marks: Sequence[Mark]) -> None:
        worked: dict[object, set[int]] = defaultdict(set)
        for mark in (mark for mark in marks if mark.answers and not mark.is_blank):
            worked[mark.owner].update(mark.chapters)
        self.rows: list[Mark] = []
        self.strays: list[Mark] = []
        for mark in marks:
            is_covered = mark.owner in worked and set(mark.chapters) <= worked[mark.owner]
            (self.strays if mark.is_blank and is_covered else self.rows).append(mark)
        for own in self.of_each_student():
            counts = Counter(chapter for mark in own for chapter in mark.chapters)
            for twin in (mark for mark in own if any(counts[c] > 1 for c in mark.chapters)):
                twin.status = "duplicate"
                concerns = ["one of several files for this chapter from this student", twin.concern]
                twin.concern = "; ".join(filter(None, concerns))

    def of_each_student(self) -> list[list[Mark]]:
        by_student = defaultdict(list)
        for mark in self.rows:
            by_student[mark.student.key].append(mark)
        return list(by_student.values())


def usual_chapters(students: Iterable[Sequence[Mark]]) -> dict[int, int]:
    """The chapters on which most of those who worked did so, and how many did."""
    worked = [{c for mark in own if not mark.is_blank for c in mark.chapters} for own in students]
    counts = Counter(chapter for chapters in worked for chapter in chapters)
    return {c: n for c, n in sorted(counts.items()) if 2 * n > sum(map(bool, worked))}
