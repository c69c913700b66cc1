"""Sorting a download into submissions: each notebook, its owner, and the files that go with it."""

import contextlib
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath, PurePosixPath

from softmaxlab.classroom.errors import UngradableError
from softmaxlab.classroom.files import File, files_in, is_zip
from softmaxlab.classroom.students import Confirms, Reading, Student, plain_students, read_download

#: For one student.
MAX_NOTEBOOKS = 40
MAX_HELPERS = 200
MAX_HELPER_BYTES = 20_000_000
#: Canvas adds `-1` to a name that is handed in again, and browsers add ` (1)`.
_COPY = re.compile(r"(-\d+| \(\d+\))(?=\.\w+$)")


@dataclass(frozen=True, slots=True)
class Submission:
    """A notebook. `path` and the keys of `helpers` are as they were on the student's computer."""

    student: Student
    file: File
    path: str = "notebook.ipynb"
    helpers: Mapping[str, File] = field(default_factory=dict)
    #: The same for files that are known to be one person's.
    owner: object = None

    def read(self) -> dict[str, bytes]:
        files = {}
        for path, helper in self.helpers.items():
            with contextlib.suppress(UngradableError):  # Whatever needs it will say so.
                files[path] = helper.read()
        return files | {self.path: self.file.read()}


@dataclass(frozen=True)
class Context:
    """What is known of a class before its files are looked at."""

    confirms: Confirms = lambda student: False
    #: The instructor's own files and folders, resolved.
    private: Collection[Path] = ()
    #: The names under which notebooks were handed out.
    handouts: Collection[str] = ()
    #: Whether everything is one person's, or trusted as if it were.
    is_trusted: bool = False


def collect(paths: Sequence[Path], context: Context) -> tuple[list[Submission], list[str]]:
    """A submission for each notebook in the paths; and the files that are passed over."""
    is_loose = {path: path.is_file() and not is_zip(path.name) for path in paths}
    loose = [path for path in paths if is_loose[path]]
    downloads = [
        _Download(path, files_in(path, context.private), context)
        for path in paths
        if not is_loose[path]
    ]
    downloads.append(_Download(None, [file for p in loose for file in files_in(p)], context))

    owned: dict[object, list[tuple[File, Reading]]] = defaultdict(list)
    for download in downloads:
        for file, reading in download.readings.items():
            owned[reading.student.key].append((file, reading))
    found: dict[object, Submission] = {}
    for download in downloads:
        own = list(download.submissions(owned))
        if download.path and not own and not download.readings:
            raise FileNotFoundError(f"{download.path}: there is no .ipynb file in it")
        for submission in own:
            on_disk = submission.file.on_disk
            key = on_disk.parent.resolve() / on_disk.name, submission.file.entries
            found.setdefault(key, submission)

    # Someone who handed in only other kinds of file must not vanish from the marks.
    submissions = _told_apart(list(_screened(list(found.values()))))
    present = {submission.owner for submission in submissions}
    for owner, ((file, reading), *_) in owned.items():
        if owner not in present:
            refused = replace(file, refusal=_not_a_notebook(file))
            submissions.append(Submission(reading.student, refused, owner=owner))
    used = {file.place for s in submissions for file in (s.file, *s.helpers.values())}
    others = (f for download in downloads for f in download.files if not f.is_notebook)
    return submissions, [file.place for file in others if file.place not in used]


def _screened(submissions: Sequence[Submission]) -> Iterator[Submission]:
    """Refuse a link to someone else's work, and whatever one student hands in past the limit."""
    real = {s.file.on_disk.resolve() for s in submissions if not s.file.on_disk.is_symlink()}
    counts: Counter[object] = Counter()
    for s in submissions:
        counts[s.owner] += 1
        if s.file.on_disk.is_symlink() and s.file.on_disk.resolve() in real:
            yield replace(s, file=replace(s.file, refusal="it is a link to another submission"))
        elif counts[s.owner] <= MAX_NOTEBOOKS:
            yield s
        elif counts[s.owner] == MAX_NOTEBOOKS + 1:
            refusal = f"this student handed in over {MAX_NOTEBOOKS} notebooks"
            yield replace(s, file=replace(s.file, refusal=refusal))


def _not_a_notebook(file: File) -> str:
    if re.search(r"(_text|_link|onlinetext)\.html$", file.path.name):
        return "it is text or a link that was typed on the site, and not a notebook"
    return "it is not an .ipynb notebook"


class _Download:
    """The files of one folder or zip; or, with no path, all that were named one by one."""

    def __init__(self, path: Path | None, files: Sequence[File], context: Context) -> None:
        self.path, self.files, self._context = path, files, context
        name, paths = path.resolve().name if path else "", [file.path for file in files]
        readings = read_download(name, paths, context.confirms)
        if not readings and is_zip(name):  # It may be one student's own zip.
            inside = read_download("", [name / path for path in paths], context.confirms)
            readings = {path: inside[name / path] for path in paths if name / path in inside}
        self.readings = {file: readings[file.path] for file in files if file.path in readings}
        self._below: dict[PurePosixPath, list[File]] = defaultdict(list)
        for file in (file for file in files if path and file not in self.readings):
            for folder in file.path.parents:
                self._below[folder].append(file)
        # When students have a folder each, their notebooks tend to have one name.
        names = Counter(file.path.name for file in files if file.is_notebook)
        folders = len({file.path.parent for file in files if file.is_notebook})
        self._usual_names = {name for name, count in names.items() if count >= max(3, folders / 2)}
        self._shared: dict[PurePath, dict[str, File]] = {}  # Each folder's helpers, if trusted.
        self._personal = {folder for folder in self._below if self._is_personal(folder)}

    def submissions(
        self, owned: Mapping[object, list[tuple[File, Reading]]]
    ) -> Iterator[Submission]:
        handed = [f for f in self.files if f.is_notebook or f.refusal or not self.path]
        plain = [file for file in handed if file not in self.readings]
        paths = [file.path for file in plain]
        students = dict(zip(plain, plain_students(paths, self._personal), strict=True))
        for file in handed:
            if file in students:
                yield self._plain(file, students[file])
            elif file.is_notebook or file.refusal:  # A helper may have been named beside it.
                student, path = self.readings[file].student, self.readings[file].path
                own = sorted(owned[student.key], key=lambda pair: pair[1].serial)
                helpers = _helpers(file, {reading.path: other for other, reading in own})
                yield Submission(student, file, _unzipped(path), helpers, student.key)

    def _plain(self, file: File, student: Student) -> Submission:
        root = next((f for f in reversed(file.path.parents) if f in self._personal), None)
        if root is not None:
            own = {other.path.relative_to(root): other for other in self._below[root]}
            path = _unzipped(file.path.relative_to(root))
            return Submission(student, file, path, _helpers(file, own), (self.path, root))
        folder = file.path.parent if self.path else file.on_disk.parent
        if self._context.is_trusted and folder not in self._shared:
            if self.path:
                below = self._below[file.path.parent]
                near = {f.path.relative_to(folder): f for f in below if not f.is_notebook}
            else:
                near = {f.path: f for p in file.on_disk.parent.glob("*.py") for f in files_in(p)}
            self._shared[folder] = _helpers(file, near)
        return Submission(student, file, file.path.name, self._shared.get(folder, {}), file.place)

    def _is_personal(self, folder: PurePosixPath) -> bool:
        """Whether a folder or a zip holds the notebooks of just one student."""
        assert self.path
        on_disk = (self.path / folder).resolve()
        if any(path.is_relative_to(on_disk) for path in self._context.private):
            return False
        notebooks = [file.path for file in self._below[folder] if file.is_notebook or file.refusal]
        if len({path.parent for path in notebooks}) != 1:
            return False
        names = {path.name for path in notebooks}
        if not folder.parts:  # The top of a download is where a whole class's files lie.
            return not self.readings and (len(names) == 1 or names <= set(self._context.handouts))
        titled = {name for name in names if not name.startswith("Untitled")}
        is_usual = bool(titled & self._usual_names)
        return len(titled) <= 1 or titled <= set(self._context.handouts) or is_usual


def _unzipped(path: PurePosixPath) -> str:
    """A student's zip was unpacked where it lay."""
    return "/".join([*(part for part in path.parts[:-1] if not is_zip(part)), path.name])


def _helpers(notebook: File, own: Mapping[PurePosixPath, File]) -> dict[str, File]:
    """As many of a student's other files as fit, Python first. A link could lead anywhere."""
    files = {_unzipped(path): file for path, file in own.items() if file != notebook}
    files |= {_COPY.sub("", path): file for path, file in files.items() if path.endswith(".py")}
    kept: dict[str, File] = {}
    room = MAX_HELPER_BYTES
    for path in sorted(files, key=lambda path: (not path.endswith(".py"), files[path].size)):
        file = files[path]
        if len(kept) < MAX_HELPERS and file.size <= room and not _is_linked(file, notebook):
            kept[path], room = file, room - file.size
    return kept


def _is_linked(file: File, notebook: File) -> bool:
    """Whether the way to a file has a link on it that the way to the notebook has not."""
    way = {notebook.on_disk, *notebook.on_disk.parents}
    return any(path.is_symlink() for path in {file.on_disk, *file.on_disk.parents} - way)


def _told_apart(submissions: Sequence[Submission]) -> list[Submission]:
    """Plain files that would have one name get their whole paths."""
    counts = Counter(s.student.key for s in submissions)
    return [
        replace(s, student=replace(s.student, name=s.file.place))
        if not s.student.site and counts[s.student.key] > 1
        else s
        for s in submissions
    ]
