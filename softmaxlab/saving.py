"""Writing a new file whole, or not at all."""

from pathlib import Path


def write_new(path: Path, content: bytes) -> None:
    """Raises FileExistsError if there is one already. A full disk leaves no part of it behind."""
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except BaseException as error:
        path.unlink()
        if isinstance(error, OSError):
            error.filename = str(path)
        raise
