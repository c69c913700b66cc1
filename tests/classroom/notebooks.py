"""Making submissions, and reading their marks."""

import csv
import io
import json
import zipfile
from pathlib import Path

IMPORTS = "import numpy as np\nfrom softmaxlab import check"
NUMBER = "gap_for_ratio = 2.303"
CHECK = 'check("gap-for-ratio", gap_for_ratio)'
CODE = "def plain_softmax(x):\n    return np.exp(x) / np.exp(x).sum()"


def notebook(*sources):
    cells = [{"cell_type": "code", "source": source.splitlines(True)} for source in sources]
    return json.dumps({"cells": cells, "nbformat": 4})


def save(path, *sources):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(notebook(*sources))


def pack(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def zipped(files):
    pack(buffer := io.BytesIO(), files)
    return buffer.getvalue()


def rows(path="grades/grades.csv"):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def marks(*columns):
    return [tuple(row[column] for column in columns) for row in rows()]
