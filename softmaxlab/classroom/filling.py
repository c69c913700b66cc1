"""Putting a class's marks into its gradebook. Any that is in doubt is left for a person."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from softmaxlab.checking import Chapter
from softmaxlab.classroom.course import Course
from softmaxlab.classroom.gradebook import Gradebook, as_number
from softmaxlab.classroom.marks import Mark, Marks, usual_chapters
from softmaxlab.classroom.roster import NoMatchError, Person

#: So many students with the same chapters show what the assignment is, in a class of any size.
_ENOUGH = 10
_COMMENT = re.compile(r"You earned ([\d.]+) of ([\d.]+) points\.")
#: What Blackboard puts in a cell that waits for a mark.
_WAITING = re.compile(r"needs (grading|marking)|in progress|ready to post", re.IGNORECASE)


@dataclass
class Filled:
    """What was entered, what a person must settle, which marks changed, and who is absent."""

    summary: str = ""
    chapters: Sequence[Chapter] = ()
    actions: list[str] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)

    @property
    def absentees(self) -> str:
        return (
            f"No submission from {len(self.absent)}: {'; '.join(self.absent)}."
            if self.absent
            else ""
        )


def fill(
    book: Gradebook,
    marks: Marks,
    course: Course,
    assigned: Sequence[Chapter],
    entered: dict[str, list[float]],
) -> Filled:
    """Enter each student's score. `entered` has the marks that earlier runs put in each cell."""
    filled = Filled()
    by_person = _matched(book, marks, filled)
    filled.chapters = assigned or _assignment(book, course, list(by_person.values()))
    if not filled.chapters:
        filled.summary = "Filled in nothing."
        filled.actions.append(
            "These files do not show which chapters the assignment is. Give --chapter N for each."
        )
        return filled

    numbers = [chapter.number for chapter in filled.chapters]
    counted = {e.id for chapter in filled.chapters for e in chapter.exercises}
    worth = sum(chapter.points for chapter in filled.chapters)
    decimal_mark, count, waiting = book.decimal_mark, 0, []
    for person in (person for person in book.people if person in by_person):
        own = by_person[person]
        relevant = [m for m in own if not m.chapters or set(m.chapters) & set(numbers)]
        score = round(sum(a.score for m in own for e, a in m.answers.items() if e in counted), 2)
        entry = round(score * book.maximum / (worth or 1), 2)
        ours = entered.setdefault(f"{book.title} / {person.id} / {person.name}", [])
        before = person.row[book.column].strip()
        if any(mark.concern for mark in relevant):
            waiting.append(person.name)
        elif doubt := _doubt(own, relevant, numbers) or _kept(book, person, entry, ours):
            filled.actions.append(f"Not filled in for {person.name}: {doubt}.")
        else:
            count += 1
            if entry not in ours:
                ours.append(entry)
            person.row[book.column] = f"{entry:.2f}".replace(".", decimal_mark)
            if as_number(before) not in (None, entry):
                filled.changes.append(
                    f"{person.name} had {before}, and now has {person.row[book.column]}."
                )
            _comment(book, person, f"You earned {score:g} of {worth:g} points.")
    if waiting:
        filled.actions.insert(0, f"Not filled in, for the reasons given: {'; '.join(waiting)}.")
    scaled = f", with {worth:g} points scaled to {book.maximum:g}" if book.maximum != worth else ""
    filled.summary = (
        f"Filled in {book.title} for {count} of {len(book.people)} students, "
        f"from chapter {'+'.join(map(str, numbers))}{scaled}."
    )
    return filled


def _matched(book: Gradebook, marks: Marks, filled: Filled) -> dict[Person, list[Mark]]:
    by_person: dict[Person, list[Mark]] = defaultdict(list)
    unmatched, possible = defaultdict(list), set()
    for own in marks.of_each_student():
        try:
            for person in book.roster.owners(own[0].student):
                by_person[person] += own
        except NoMatchError as why:
            unmatched[str(why)].append(own[0].student.name)
            possible.update(why.candidates)
    for cause, names in unmatched.items():
        filled.actions.append(f"Not filled in for the work of {'; '.join(names)}: {cause}.")
    filled.absent = [p.name for p in book.people if p not in by_person and p not in possible]
    return by_person


def _assignment(book: Gradebook, course: Course, handed: list[list[Mark]]) -> Sequence[Chapter]:
    """The chapters that most worked on, if they are more than a handful; or the private ones."""
    usual = usual_chapters(handed)
    chapters = course.numbered(list(usual))
    is_common = min(usual.values(), default=0) >= min(_ENOUGH, len(book.people) / 2)
    if usual and is_common:
        return chapters
    worth_as_much = [c for c in course.chapters.values() if c.points == book.maximum]
    return course.private or (chapters if chapters == worth_as_much else [])


def _doubt(own: Sequence[Mark], relevant: Sequence[Mark], numbers: Sequence[int]) -> str:
    handed = sorted(c for mark in relevant for c in mark.chapters if c in numbers)
    if len(handed) > len(set(handed)):
        scores = ", ".join(f"{mark.score:g}" for mark in relevant)
        return f"there is more than one file, with scores {scores}"
    if handed != list(numbers):
        found = sorted({chapter for mark in own for chapter in mark.chapters})
        return f"they handed in chapter {'+'.join(map(str, found))}"
    return ""


def _kept(book: Gradebook, person: Person, entry: float, ours: Sequence[float]) -> str:
    """Why the cell must stay as it is. A mark that a person gave is never replaced."""
    cell = person.row[book.column].strip()
    if not cell or _WAITING.match(cell):
        return ""
    if (before := as_number(cell)) is None:
        return "they are excused" if cell.upper() == "EX" else f"the cell says {cell}"
    if book.comments is not None and (said := _COMMENT.search(person.row[book.comments])):
        ours = [*ours, round(float(said[1]) * book.maximum / (float(said[2]) or 1), 2)]
    if before == entry or before in ours or (not ours and before < entry):
        return ""
    return f"their {cell} may have been given by hand. This run gives {entry:g}"


def _comment(book: Gradebook, person: Person, said: str) -> None:
    """Write our sentence in an empty comment, or over an earlier one of ours."""
    if book.comments is not None:
        before = person.row[book.comments]
        person.row[book.comments] = _COMMENT.sub(said, before) if before.strip() else said
