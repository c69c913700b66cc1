"""The folder of marks. A run changes it all at once, and never touches a file that is not ours."""

import contextlib
import hashlib
import itertools
import json
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from softmaxlab.classroom.errors import ClassroomError

RECORD = "record.json"
OUTPUTS = ("grades.csv", "feedback", "report.html", "gradebook.csv", RECORD)
_SCRATCH = ".writing-"


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""


class Output:
    """Its record keeps the seed of the fresh inputs, and each mark put in a gradebook's cell."""

    def __init__(self, folder: Path, gradebook: Path | None, seed: int | None) -> None:
        self._folder = folder
        self.seed = secrets.randbelow(10**9)
        self.entered: dict[str, list[float]] = {}
        self._filled = ""  # The digest of the gradebook that the last run wrote.
        self._ours = self._read_record() if (folder / RECORD).exists() else self._without_record()
        if seed is not None:
            self.seed = seed
        for name in OUTPUTS:
            is_written = gradebook or name != "gradebook.csv"
            if is_written and name not in self._ours and (folder / name).exists():
                raise ClassroomError(
                    f"{folder / name} is in the way, and is not from `grade`. Give another --out"
                )
        filled = folder / "gradebook.csv"
        is_edited = self._filled and _digest(filled) not in ("", self._filled)
        if gradebook and is_edited and not gradebook.samefile(filled):
            raise ClassroomError(
                f"{filled} has been edited. To keep those marks, give it as --gradebook; to start "
                "again from the export, move it away"
            )
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()  # Find out now if it cannot be written.
        #: Where the results of the run before were moved to.
        self.earlier: Path | None = None
        self.written: list[str] = []

    @contextlib.contextmanager
    def writing(self) -> Iterator[Path]:
        """A scratch folder, whose files move into place once all are finished."""
        for left in self._folder.glob(f"{_SCRATCH}*"):
            shutil.rmtree(left, ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=self._folder, prefix=_SCRATCH) as name:
            yield (scratch := Path(name))
            self.written = [name for name in OUTPUTS if (scratch / name).exists()]
            entered = {cell: marks for cell, marks in self.entered.items() if marks}
            record = {"format": 1, "seed": self.seed, "files": self.written, "entered": entered}
            record["gradebook"] = _digest(scratch / "gradebook.csv")
            (scratch / RECORD).write_text(json.dumps(record, indent=1), encoding="utf-8")
            self._set_aside()
            for name in (RECORD, *self.written):
                (scratch / name).rename(self._folder / name)

    def _read_record(self) -> list[str]:
        try:
            record = json.loads((self._folder / RECORD).read_bytes())
            self.seed, self.entered = int(record["seed"]), dict(record["entered"])
            self._filled = record["gradebook"]
            return [name for name in OUTPUTS if name in (RECORD, *record["files"])]
        except (ValueError, KeyError, TypeError):
            return []

    def _without_record(self) -> list[str]:
        """The first release kept none, but its report shows what it wrote."""
        report = self._folder / "report.html"
        text = report.read_bytes() if report.is_file() else b""
        if b"<title>Class report</title>" not in text:
            return []
        return [n for n in OUTPUTS if n != "gradebook.csv" or b"<h2>The gradebook</h2>" in text]

    def _set_aside(self) -> None:
        if existing := [self._folder / n for n in self._ours if (self._folder / n).exists()]:
            folders = (self._folder / "earlier" / str(n) for n in itertools.count(1))
            self.earlier = next(folder for folder in folders if not folder.exists())
            self.earlier.mkdir(parents=True)
            for path in existing:
                path.rename(self.earlier / path.name)
