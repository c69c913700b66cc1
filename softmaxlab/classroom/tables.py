"""Reading a CSV file as sites export it and as spreadsheets save it again."""

import contextlib
import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from softmaxlab.classroom.errors import ClassroomError

MAX_BYTES = 50_000_000
Row = list[str]


@dataclass(frozen=True)
class Dialect:
    separator: str = ","
    encoding: str = "utf-8"


@contextlib.contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put a file's name before whatever is wrong with it."""
    try:
        yield
    except UnicodeDecodeError:
        raise ClassroomError(f"{path}: it is not UTF-8 text. Save it as CSV UTF-8") from None
    except (ClassroomError, csv.Error) as error:
        raise ClassroomError(f"{path}: {error}") from None


def readings(path: Path) -> Iterator[tuple[list[Row], Dialect]]:
    """The rows that are not empty, for each separator that the file may have."""
    if path.stat().st_size > MAX_BYTES:
        raise ClassroomError(f"it is over {MAX_BYTES // 10**6} MB")
    text = path.read_bytes().decode()
    encoding = "utf-8-sig" if text.startswith("\ufeff") else "utf-8"
    for separator in ",;\t":
        lines = io.StringIO(text.removeprefix("\ufeff"), newline="")
        rows = [row for row in csv.reader(lines, delimiter=separator) if "".join(row).strip()]
        yield rows, Dialect(separator, encoding)


def from_header(rows: list[Row], *names: str) -> list[Row]:
    """The table whose header has all these names, or no rows."""
    top = next((at for at, row in enumerate(rows) if {*names} <= {*folded(row)}), None)
    return [] if top is None else table(rows[top:])


def table(rows: list[Row]) -> list[Row]:
    """Rows as wide as their header. Spreadsheets drop and add empty cells at the end."""
    width = max(at for at, cell in enumerate(rows[0], start=1) if cell.strip())
    for row in (row for row in rows if "".join(row[width:]).strip()):
        raise ClassroomError(f"the row that starts {row[0]!r} has more cells than the header")
    return [(row + [""] * width)[:width] for row in rows]


def folded(row: Row) -> Row:
    return [" ".join(cell.split()).casefold() for cell in row]
