"""Whose file is this? Course sites say so in the names of what they download.

One name can be read in several ways, so the site is settled from the whole download.
"""

import itertools
import math
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

CANVAS, ANONYMOUS, MOODLE = "Canvas", "anonymous Canvas", "Moodle"
BLACKBOARD, BRIGHTSPACE, GITHUB = "Blackboard", "Brightspace", "GitHub Classroom"

_PATTERNS = {
    MOODLE: r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+(_(?P<own>.*))?",
    BLACKBOARD: r"(?P<name>.+?)_attempt_\d{4}(-\d\d){5}(_(?P<own>.+)|\.txt)",
    BRIGHTSPACE: r"(?P<id>\d+)-\d+ - (\w*\d\w* - )?(?P<name>.+?) ?- [^-]*\d{4}.*?( - (?P<own>.+))?",
    ANONYMOUS: r"(?P<late>LATE_)?(?P<name>anon_(?P<id>[A-Za-z0-9]{5}))_(\d+_(?P<own>.+)|\w+\.html)",
}
_CANVAS_QUIZ = re.compile(r"(?P<name>[-\w]*?)(?P<id>\d+)_question_\d+_(?P<serial>\d+)_(?P<own>.+)")
#: Canvas takes these out of names, so that it can find the ids again.
_NUMBER_INSIDE = re.compile(r"_\d+_")
#: What follows the name in an upload, a text entry or a link.
_CANVAS_REST = re.compile(
    r"(?P<late>_LATE|_late)?_(?P<id>[1-9]\d{0,19})_"
    r"((?P<serial>[1-9]\d{1,19})_(?P<own>.*\..+)|(text|link)\.html)"
)


@dataclass(frozen=True)
class Student:
    """A person or a team, with the `id` that their `site` uses. A plain file's has neither."""

    name: str
    site: str = ""
    id: str = ""
    late: bool = False
    #: Other readings of the file's name that may be a login or a name.
    aliases: tuple[str, ...] = ()

    @property
    def key(self) -> tuple[str, str, str]:
        """The same for two files from one person."""
        return self.site, self.id, self.name


@dataclass(frozen=True)
class Reading:
    """A file's owner, and the path that the owner gave it."""

    student: Student
    path: PurePosixPath
    #: Canvas's number for the upload, and the name that it is in.
    serial: int = 0
    part: str = ""


#: Whether the roster has a student's id, with that name.
Confirms = Callable[[Student], bool]


def read_download(
    name: str, paths: Sequence[PurePosixPath], confirms: Confirms
) -> dict[PurePosixPath, Reading]:
    """The owner of each file that a site has named. `name` is the download's own."""
    sites = [
        _blackboard(_by_pattern(BLACKBOARD, paths)),
        *(_by_pattern(site, paths) for site in (MOODLE, BRIGHTSPACE, ANONYMOUS)),
        _canvas(paths, confirms),
        _github(name, paths),
    ]
    # Students choose the end of a name, and could make it look like another site's.
    found: dict[PurePosixPath, Reading] = {}
    for readings in sorted(sites, key=len, reverse=True):
        found = readings | found
    return found


def plain_students(
    paths: Sequence[PurePosixPath], personal: Collection[PurePosixPath]
) -> list[Student]:
    """Each is named by its path. Its aliases are its stem and its `personal` folders' names, both
    whole and without the words that all such names share."""
    stems = [path.with_suffix("") if path.name else path for path in paths]
    at_depth = defaultdict(set)
    for stem in stems:
        for depth, part in enumerate(stem.parts):
            at_depth[depth].add(part)
    short = {depth: _without_common_words(parts) for depth, parts in at_depth.items()}

    def aliases(stem: PurePosixPath) -> Iterator[str]:
        for depth, part in enumerate(stem.parts):
            is_own = PurePosixPath(*stem.parts[: depth + 1]) in personal
            is_section = part.isdigit() and len(part) < 5
            if depth == len(stem.parts) - 1 or (is_own and not is_section):
                yield from (part.removesuffix(".zip"), short[depth][part])

    return [Student(stem.as_posix(), aliases=tuple(aliases(stem))) for stem in stems]


def _without_common_words(names: set[str]) -> dict[str, str]:
    """`hw1_ann_final` and `hw1_bo_final` as `ann` and `bo`. A bare number is no name."""
    words = {name: re.split(r"[-_ .]+", name) for name in names}
    start = _shared_start(list(words.values()))
    end = _shared_start([each[::-1] for each in words.values()])
    rest = {name: "".join(each[start : len(each) - end]) for name, each in words.items()}
    return {name: "" if text.isdigit() else text for name, text in rest.items()}


def _shared_start(names: Sequence[Sequence[str]]) -> int:
    """How many words all the names begin with."""
    columns = zip(*names, strict=False)
    return len(list(itertools.takewhile(lambda words: len(set(words)) == 1, columns)))


def _parts(path: PurePosixPath) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each part, outermost first, with the parts inside it."""
    return ((part, path.parts[at + 1 :]) for at, part in enumerate(path.parts))


def _reading(site: str, name: str, found: re.Match[str], inside: Sequence[str]) -> Reading:
    fields = found.groupdict()
    student = Student(name, site, fields.get("id") or "", bool(fields.get("late")))
    own = fields.get("own") or ("" if inside else found.string)
    path = PurePosixPath(own if own.strip(".") else "", *inside)
    return Reading(student, path, int(fields.get("serial") or 0), found.string)


def _by_pattern(site: str, paths: Sequence[PurePosixPath]) -> dict[PurePosixPath, Reading]:
    pattern, readings = re.compile(_PATTERNS[site]), {}
    for path in paths:
        for part, inside in _parts(path):
            if len(part) < 500 and (found := pattern.fullmatch(part)):
                readings[path] = _reading(site, found["name"], found, inside)
                break
    return readings


def _blackboard(readings: Mapping[PurePosixPath, Reading]) -> dict[PurePosixPath, Reading]:
    """Each name is `<assignment>_<login>`, and either may have underscores of its own."""
    titles = [reading.student.name.split("_")[:-1] for reading in readings.values()]
    shared = _shared_start(titles)
    if len({reading.student.name for reading in readings.values()}) == 1:
        # One student's files do not show where the title ends, so take it to be `Lab` or `Lab_3`.
        shared = min(shared, 1 + len(list(itertools.takewhile(str.isdigit, titles[0][1:]))))

    def student(name: str) -> Student:
        words = name.split("_")
        logins = ["_".join(words[start:]) for start in range(shared, 0, -1)] or [name]
        return Student(logins[0], BLACKBOARD, logins[0], aliases=tuple(logins))

    return {path: replace(r, student=student(r.student.name)) for path, r in readings.items()}


def _github(name: str, paths: Sequence[PurePosixPath]) -> dict[PurePosixPath, Reading]:
    """`<assignment>-submissions/<assignment>-<login>/`, as `gh classroom clone` lays them out."""
    readings = {}
    for path in paths:
        for part, inside in _parts(name / path):
            prefix = part.removesuffix("submissions")
            if part.endswith("-submissions") and inside[1:] and inside[0].startswith(prefix):
                login = inside[0].removeprefix(prefix)
                readings[path] = Reading(Student(login, GITHUB, login), PurePosixPath(*inside[1:]))
                break
    return readings


def _canvas(paths: Sequence[PurePosixPath], confirms: Confirms) -> dict[PurePosixPath, Reading]:
    """Plenty of plain names have two numbers in them, so the download must look like Canvas's."""
    options = {path: found for path in paths if (found := _canvas_readings(path))}
    # `team_12_101_9001_a` has two readings. A download's upload numbers are all of one size.
    serials = [each[0].serial for each in options.values() if len(each) == 1 and each[0].serial]
    usual = math.log(statistics.median(serials or [10**20]))

    def fit(reading: Reading) -> tuple[bool, float]:
        return confirms(reading.student), -abs(math.log(reading.serial or 1) - usual)

    chosen = {path: max(each, key=fit) for path, each in options.items()}
    names, uploads = defaultdict(set), defaultdict(set)
    for r in chosen.values():
        names[r.student.id].add(r.student.name)
        uploads[r.student.id, r.serial].add(r.part)
    likely = {
        path
        for path, r in chosen.items()
        if r.student.name == r.student.name.lower()
        and len(names[r.student.id]) == len(uploads[r.student.id, r.serial]) == 1
    }
    counts = Counter(p in likely for p in paths if p in chosen or p.suffix.lower() == ".ipynb")
    return {
        path: reading
        for path, reading in chosen.items()
        if confirms(reading.student) or (path in likely and counts[True] >= counts[False])
    }


def _canvas_readings(path: PurePosixPath) -> list[Reading]:
    for part, inside in _parts(path):
        quiz = _CANVAS_QUIZ.fullmatch(part) if len(part) < 500 else None
        if quiz and not _NUMBER_INSIDE.search(quiz["name"]):
            return [_reading(CANVAS, quiz["name"], quiz, inside)]
        readings = []
        for name in (part[: at.start()] for at in re.finditer("_", part[:200])):
            found = _CANVAS_REST.fullmatch(part, len(name))
            is_name = re.fullmatch(r"[-\w]+(?<!_LATE)(?<!_late)", name)
            if found and is_name and not _NUMBER_INSIDE.search(name):
                readings.append(_reading(CANVAS, name, found, inside))
        if readings:
            return readings
    return []
