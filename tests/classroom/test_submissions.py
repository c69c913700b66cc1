"""Folders and zips, as course sites and students make them."""

import io
import zipfile
from pathlib import Path

import pytest
from notebooks import NUMBER, marks, notebook, pack, save, zipped

from softmaxlab.classroom import files as listing

RIGHT, WRONG = notebook(NUMBER), notebook("gap_for_ratio = 1")


def test_a_canvas_download(cli):
    files = {
        "studenta_101_9001_01-scores.ipynb": RIGHT,
        "studentb_LATE_102_9002_my_1_22_work.ipynb": WRONG,
        "studentc_103_9003_work.zip": zipped({"work/a.ipynb": RIGHT, "__MACOSX/work/a.ipynb": ""}),
        "studentd_104_9004_work.pdf": "",
        "studenta_101_9005_notes.txt": "",
        "studenta_105_9006_01-scores.ipynb": WRONG,
    }
    pack("submissions.zip", files)
    assert "it is not an .ipynb notebook" in cli("grade", "submissions.zip", "--mine").stderr
    assert marks("student", "site_id", "status", "score") == [
        ("studenta", "101", "graded", "1"),
        ("studentb", "102", "graded", "0"),
        ("studentc", "103", "graded", "1"),
        ("studenta", "105", "graded", "0"),
        ("studentd", "104", "unreadable", ""),
    ]
    assert "graded, late" in Path("grades/report.html").read_text("utf-8")


@pytest.mark.parametrize("joint", ["/", "_/", "_", "\\"])
def test_a_moodle_download(cli, joint):
    pack("all.zip", {f"Élève Un_71_assignsubmission_file{joint}x_5_66_y.ipynb": RIGHT})
    cli("grade", "all.zip", "--mine")
    assert marks("student", "score") == [("Élève Un", "1")]


def test_two_files_from_one_student_are_both_reported(cli):
    save("class/studenta_101_9001_a.ipynb", NUMBER)
    save("class/studenta_101_9002_a-1.ipynb", "gap_for_ratio = 1")
    save("class/studenta_101_9003_b.ipynb", "one_more_nine = 1")
    assert "one of several files" in cli("grade", "class", "--mine").stdout
    assert marks("student", "chapter", "status", "score") == [
        ("studenta", "1", "duplicate", "1"),
        ("studenta", "1", "duplicate", "0"),
        ("studenta", "2", "graded", "0"),
    ]
    assert len(list(Path("grades/feedback").iterdir())) == 3


def oversized():
    return " " * (listing.MAX_BYTES + 1)


def with_a_flipped_bit():
    data = bytearray(zipped({"a.ipynb": RIGHT}))
    data[45] ^= 1
    return bytes(data)


def with_a_rare_flag():
    data = bytearray(zipped({"a.ipynb": RIGHT}))
    data[data.index(b"PK\1\2") + 8] |= 0x20
    return bytes(data)


def in_lzma():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_LZMA) as archive:
        archive.writestr("a.ipynb", RIGHT)
    return buffer.getvalue()


BAD = {
    "over 50 MB": lambda: zipped({"a.ipynb": oversized()}),
    "leaves the zip's folder": lambda: zipped({"../../a.ipynb": RIGHT}),
    "its path leaves": lambda: zipped({"C:\\a.ipynb": RIGHT}),
    "cut short": lambda: zipped({"a.ipynb": RIGHT})[:-30],
    "damaged in the zip": with_a_flipped_bit,
    "patched data": with_a_rare_flag,
    "unusual way": in_lzma,
    "the zip is empty": lambda: zipped({}),
    "inside a zip inside": lambda: zipped({"b.zip": zipped({"c.zip": zipped({"a.ipynb": RIGHT})})}),
    "more than 1,000 files": lambda: zipped({"b.zip": zipped({f"{k}": "" for k in range(1001)})}),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_zip_is_refused_and_the_rest_are_graded(cli, cause, tmp_path):
    save("deep/class/b.ipynb", NUMBER)
    Path("deep/class/a.zip").write_bytes(BAD[cause]())
    result = cli("grade", "deep/class", "--mine")
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1 and cause in line
    assert marks("score") == [("",), ("1",)] and not list(tmp_path.rglob("a.ipynb"))


def test_a_zip_that_unpacks_to_too_much_is_refused(cli, monkeypatch):
    monkeypatch.setattr(listing, "MAX_ZIP_BYTES", len(RIGHT))
    pack("a.zip", {"a.ipynb": RIGHT, "b.ipynb": RIGHT})
    assert "unpacks to more than" in cli("grade", "a.zip", "--mine").stderr


def test_an_oversized_notebook_is_refused(cli):
    save("class/b.ipynb", NUMBER)
    Path("class/a.ipynb").write_text(oversized())
    assert "over 50 MB" in cli("grade", "class", "--mine").stderr
    assert marks("score") == [("",), ("1",)]
