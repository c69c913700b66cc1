"""Listing and reading the files in folders and zips. Nothing is ever unpacked onto the disk."""

import contextlib
import io
import os
import zipfile
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath, PureWindowsPath

from softmaxlab.classroom.errors import UngradableError

#: For a notebook, or for a zip inside a zip.
MAX_BYTES = 50_000_000
MAX_ZIP_BYTES = 10_000_000_000
MAX_ZIP_ENTRIES = 50_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


@dataclass(frozen=True, slots=True)
class File:
    """A file on disk, or what `entries` lead to, one zip at a time, inside it."""

    #: Within the folder or zip that was given. A zip in there counts as a folder.
    path: PurePosixPath
    #: How messages name it.
    place: str
    on_disk: Path
    entries: tuple[int, ...] = ()
    size: int = 0
    #: Why it cannot be graded, if that is known without reading it.
    refusal: str = ""

    @property
    def is_notebook(self) -> bool:
        return self.path.suffix.lower() == ".ipynb"

    def read(self) -> bytes:
        if self.refusal:
            raise UngradableError(self.refusal)
        try:
            if self.entries:
                archive = _archive(self.on_disk, self.entries[:-1], os.getpid())
                return _entry(archive, self.entries[-1])
            _check_size(self.on_disk.stat().st_size)
            return self.on_disk.read_bytes()
        except OSError as error:
            raise UngradableError(f"it cannot be opened: {error.strerror}") from error


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def files_in(path: Path, avoided: Collection[Path] = ()) -> list[File]:
    """The files in a folder or a zip, or a file by itself. Folders in `avoided` are left out."""
    _archive.cache_clear()
    if not path.exists():
        raise FileNotFoundError(f"{path}: no such file or folder")
    if path.is_dir():
        return list(_walk(path, PurePosixPath(), {path.resolve(), *avoided}))
    whole = File(PurePosixPath(path.name), path.as_posix(), path, size=path.stat().st_size)
    return list(_expand(whole, PurePosixPath()))


def _walk(
    folder: Path, within: PurePosixPath, seen: set[Path], links: bool = True
) -> Iterator[File]:
    """A link to a folder is followed, unless it lies in a student's own work."""
    try:
        paths = sorted(path for path in folder.iterdir() if not _is_clutter(path.name))
    except OSError as error:
        yield File(
            within, folder.as_posix(), folder, refusal=f"it cannot be opened: {error.strerror}"
        )
        return
    if within.parts and any(path.suffix.lower() == ".ipynb" for path in paths):
        links = False
    for path in filter(Path.is_file, paths):
        file = File(within / path.name, path.as_posix(), path, size=path.stat().st_size)
        yield from _expand(file, file.path)
    for path in sorted(filter(Path.is_dir, paths), key=Path.is_symlink):
        if path.resolve() not in seen and (links or not path.is_symlink()):
            seen.add(path.resolve())
            yield from _walk(path, within / path.name, seen, links)


def _expand(whole: File, folder: PurePosixPath) -> Iterator[File]:
    """The file itself, or everything in it, as if in `folder`, if it is a zip."""
    if not is_zip(whole.path.name):
        yield whole
        return
    try:
        if len(whole.entries) > 1:
            raise UngradableError("it is a zip inside a zip inside a zip")
        listed = _archive(whole.on_disk, whole.entries, os.getpid()).infolist()
    except UngradableError as error:
        yield replace(whole, refusal=str(error))
        return
    empty = True
    for at, info in enumerate(listed):
        name = _name(info)
        inner = PureWindowsPath(name)  # This reads both kinds of slash, and drives.
        place, entries = f"{whole.place}/{name}", (*whole.entries, at)
        if inner.anchor or ".." in inner.parts:
            path = folder / (inner.name.strip(".") or "unnamed")
            yield File(path, place, whole.on_disk, entries, 0, "its path leaves the zip's folder")
        elif inner.parts and not info.is_dir() and not any(map(_is_clutter, inner.parts)):
            path = folder.joinpath(*inner.parts)
            yield from _expand(File(path, place, whole.on_disk, entries, info.file_size), path)
        else:
            continue
        empty = False
    if empty:
        yield replace(whole, refusal="the zip is empty")


def _name(info: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without the flag that says so."""
    if not info.flag_bits & _UTF8_NAME:
        with contextlib.suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


@lru_cache(maxsize=4)
def _archive(file: Path, entries: tuple[int, ...], process: int) -> zipfile.ZipFile:
    """An open zip. Each process opens its own, since a forked one would share a position in it."""
    source: Path | io.BytesIO = file
    if entries:
        source = io.BytesIO(_entry(_archive(file, entries[:-1], process), entries[-1]))
    try:
        archive = zipfile.ZipFile(source)
    except _DAMAGE as error:
        raise UngradableError(f"it is cut short, damaged or not a zip ({error})") from error
    most_entries, most_bytes = (
        (1000, 10 * MAX_BYTES) if entries else (MAX_ZIP_ENTRIES, MAX_ZIP_BYTES)
    )
    if len(archive.infolist()) > most_entries:
        raise UngradableError(f"the zip holds more than {most_entries:,} files")
    # An entry that is too large is refused by itself, without being read.
    if sum(i.file_size for i in archive.infolist() if i.file_size <= MAX_BYTES) > most_bytes:
        raise UngradableError(f"the zip unpacks to more than {most_bytes // 10**6:,} MB")
    return archive


def _entry(archive: zipfile.ZipFile, at: int) -> bytes:
    info = archive.infolist()[at]
    _check_size(info.file_size)
    if info.flag_bits & _ENCRYPTED:
        raise UngradableError("it needs a password")
    # With the other methods, `zipfile` unpacks everything before it looks at the size.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UngradableError("it is compressed in an unusual way; unpack the zip first")
    try:
        with archive.open(info) as entry:
            return entry.read(MAX_BYTES)
    except _DAMAGE as error:
        raise UngradableError(f"it is damaged in the zip ({error})") from error


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise UngradableError(f"it is over {MAX_BYTES // 10**6} MB; clear its outputs and save it")


def _is_clutter(name: str) -> bool:
    """Jupyter's checkpoints, environments, and what macOS adds to a zip."""
    return name.startswith(".") or name in ("__MACOSX", "__pycache__")
