"""Finding whose row a submission belongs in. Where that is in doubt, it belongs in none."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from softmaxlab.classroom.students import ANONYMOUS, BLACKBOARD, CANVAS, GITHUB, MOODLE, Student


@dataclass(eq=False)
class Person:
    """A student's row in a gradebook. `logins` are their addresses, logins and other ids."""

    row: list[str]
    id: str
    name: str
    logins: list[str]
    teams: list[str] = field(default_factory=list)
    github: str = ""


class NoMatchError(Exception):
    """The message says why a submission fits no row. It may belong to one of `candidates`."""

    def __init__(self, why: str, candidates: Iterable[Person] = ()) -> None:
        super().__init__(why)
        self.candidates = list(candidates)


class Roster:
    def __init__(self, site: str, people: Sequence[Person]) -> None:
        self._site = site
        self._by_id, self._by_name, self._by_login, self._by_team, self._by_github = (
            defaultdict[str, list[Person]](list) for _ in range(5)
        )
        for person in people:
            if person.github:
                self._by_github[person.github.casefold()].append(person)
            self._by_id[person.id].append(person)
            for key in _name_keys(person.name):
                self._by_name[key].append(person)
            logins = [*person.logins, *(login.partition("@")[0] for login in person.logins)]
            for key in {_key(login) for login in logins} - {""}:
                self._by_login[key].append(person)
            for key in {self._team_key(team) for team in person.teams} - {""}:
                self._by_team[key].append(person)

    def person(self, identifier: str, by_id: bool) -> Person | None:
        """The one row with this id; or with this name or login."""
        found = _among(self._by_name, [identifier]) | _among(self._by_login, [identifier])
        people = self._by_id.get(identifier, []) if by_id else list(found)
        return people[0] if len(people) == 1 else None

    def confirms(self, student: Student) -> bool:
        """Whether the site's id and name for a student are both in one row."""
        if student.site != self._site:
            return False
        team = self._team(student)
        return any(p in team or _is_named(p, student) for p in self._by_id.get(student.id, []))

    def owners(self, student: Student) -> list[Person]:
        """The row of a student, or those of a team's members."""
        if student.site == ANONYMOUS:
            raise NoMatchError(
                "Canvas hides the names while grading is anonymous. Post the grades or turn that "
                "off, then download the files and the gradebook again"
            )
        if student.site == self._site and student.site in (CANVAS, MOODLE):
            return self._by_site(student)
        team = self._team(student)
        if student.site == GITHUB and self._by_github:
            found = set(self._by_github.get(student.name.casefold(), []))
            return team if team and not found else _only(found)
        if student.site in (BLACKBOARD, GITHUB):
            return _only(_among(self._by_login, student.aliases or [student.name]))
        names = [student.name, *student.aliases]
        found = _among(self._by_name, names)
        if not student.site:
            found |= _among(self._by_login, names)
        return _only(found)

    def _by_site(self, student: Student) -> list[Person]:
        holders = self._by_id.get(student.id, [])
        team = self._team(student)
        # A team's file has the team's own id on Moodle, and one member's on Canvas.
        if team and (self._site == MOODLE or set(holders) & set(team)):
            return team
        if named := {person for person in holders if _is_named(person, student)}:
            return _only(named)
        if not holders:
            raise NoMatchError(f"no row has the id {student.id}")
        advice = "If it is a group's, give the group set's roster with --roster"
        if self._site == MOODLE:
            advice = "Download the worksheet of the same assignment"
        raise NoMatchError(f"the id {student.id} is that of {holders[0].name}. {advice}", holders)

    def _team(self, student: Student) -> list[Person]:
        """The members of the team that has this name, if there is one."""
        return self._by_team.get(self._team_key(student.name), [])

    def _team_key(self, name: str) -> str:
        """Canvas runs the words of a name together. Elsewhere, team 1-1 is not team 11."""
        return _key(name) if self._site == CANVAS else " ".join(_words(name))


def _among(index: dict[str, list[Person]], names: Iterable[str]) -> set[Person]:
    return {person for name in names for person in index.get(_key(name), [])}


def _only(people: set[Person]) -> list[Person]:
    if not people:
        raise NoMatchError("no row has that name or login")
    if len(people) > 1:
        rows = " and ".join(sorted(f"{person.name} ({person.id})" for person in people))
        raise NoMatchError(f"several rows fit, {rows}", people)
    return list(people)


def _is_named(person: Person, student: Student) -> bool:
    """Canvas's quizzes drop any letter outside ASCII. Moodle may hide names, or add a login."""
    names = [person.name, person.name.encode("ascii", "ignore").decode()]
    names += [f"{login} {person.name}" for login in person.logins]
    keys = {key for name in names for key in _name_keys(name)} | {_key(names[1])}
    is_hidden = student.site == MOODLE and _key(student.name + student.id) == _key(person.row[0])
    return _key(student.name) in keys or is_hidden


def _name_keys(name: str) -> set[str]:
    """A name, starting from each of its words: "Ash, Ann" is also "Ann Ash"."""
    words = _words(name)
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}


def _words(name: str) -> list[str]:
    """The words of a name, without accents or capitals."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain.casefold())


def _key(name: str) -> str:
    return "".join(_words(name))
