"""Where the book's files are, and handing the exercise notebooks to a learner."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from softmaxlab.checking import Chapter
from softmaxlab.publishing.worksheets import worksheet
from softmaxlab.saving import write_new

_PACKAGE = Path(__file__).resolve().parent.parent

#: The folder with `_config.yml`: inside the package once installed, above it in a checkout.
ROOT = _PACKAGE / "content" if (_PACKAGE / "content").is_dir() else _PACKAGE.parent


def hand_out(folder: Path, private: Sequence[Chapter] = ()) -> Iterator[tuple[Path, bool]]:
    """Write each exercise notebook that `folder` lacks: the book's, or else the private ones.

    Yields each path, and whether it is new.
    """
    notebooks = {
        f"{c.stem}.ipynb": json.dumps(worksheet(c, True), indent=1).encode() for c in private
    }
    if not private:
        notebooks = {p.name: p.read_bytes() for p in sorted((ROOT / "exercises").glob("*.ipynb"))}
    folder.mkdir(parents=True, exist_ok=True)
    for name, notebook in notebooks.items():
        try:
            write_new(folder / name, notebook)
        except FileExistsError:
            yield folder / name, False
        else:
            yield folder / name, True
