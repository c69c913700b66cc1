"""Downloads named as each course site names them, and the gradebooks that they export."""

import zipfile
from pathlib import Path

import pytest
from notebooks import CODE, IMPORTS, NUMBER, marks, notebook, pack, rows, save, zipped

ONE, TWO = notebook(NUMBER), notebook(IMPORTS, CODE)
CANVAS = """Student,ID,SIS Login ID,Section,Softmax (77)
Points Possible,,,,20
"Ash, Ann",101,ann,A,
"Bö, Bo",102,bo_b,A,
"Cedar, Cy",12,cy,A,
"""
MOODLE = """Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade
Participant 11,Ann Ash,ann@example.org,Submitted,Team 1-1,,20.00
Participant 12,Bo Bö,bo@example.org,Submitted,Team 11,,20.00
Participant 13,Cy Cedar,cy@example.org,Submitted,Team 1-1,,20.00
"""
BLIND = """Identifier,Status,Grade,Maximum Grade
Participant 11,Submitted,,20.00
Participant 12,Submitted,,20.00
Participant 13,Submitted,,20.00
"""
BLACKBOARD = """Last Name,First Name,Username,Student ID,Lab [1] [Total Pts: 20 Score] |4321
Ash,Ann,ann,5,Needs Grading
Bö,Bo,bo_b,6,Needs Grading(3.00)
Cedar,Cy,b,7,
"""
BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:20 Weight:5>,End-of-Line Indicator
#5,#ann,Ash,Ann,,#
#6,#bo,Bö,Bo,,#
#1234,#cy,Cedar,Cy,,#
"""
GROUPS = """name,canvas_user_id,login_id,sections,group_name
"Ash, Ann",101,ann,A,Team_12
"Bö, Bo",102,bo_b,A,
"Cedar, Cy",12.0,cy,A,Team_12
"""
GITHUB = '"identifier","github_username","github_id","name"\n"ann","cy",1,""\n"Bo Bö","b-b",2,""\n'
WHEN = "attempt_2027-01-04-10-00-00"
BOTH, NEITHER = ["1.00", "2.00", ""], ["", "", ""]

#: The gradebook; the names of two files, worth 1 and 2; the roster; the cells; what is said.
DOWNLOADS = {
    "Canvas": (CANVAS, "ashann_101_9001_a_1_22_b", "böbo_LATE_102_9002_w-1", "", BOTH, ""),
    "Canvas quiz": (CANVAS, "ash_ann101_question_55_9001_w", "b_bo102_question_55_9002_w", "", BOTH, ""),
    "Canvas groups": (CANVAS, "team_12_101_9001_w", "böbo_102_9002_w", GROUPS, ["1.00", "2.00", "1.00"], ""),
    "Canvas groups, no roster": (CANVAS, "team_12_101_9001_w", "böbo_102_9002_w", "", ["", "2.00", ""], "--roster"),
    "Canvas anonymous": (CANVAS, "anon_aB3xY_9001_12_15_w", "LATE_anon_Zk7Qp_9002_w", "", NEITHER, "anonymous"),
    "Canvas, with Moodle's words": (CANVAS, "ashann_101_9001_w", "böbo_102_9002_Cy Cedar_12_assignsubmission_file_w", "", BOTH, ""),
    "Moodle": (MOODLE, "Ann Ash_11_assignsubmission_file/w", "Bo Bö_12_assignsubmission_file_w", "", BOTH, ""),
    "Moodle teams": (MOODLE, "Team 1-1_12_assignsubmission_file/w", "Team 11_11_assignsubmission_file/w", "", ["1.00", "2.00", "1.00"], ""),
    "Moodle blind": (BLIND, "Participant_11_assignsubmission_file/w", "Participant_12_assignsubmission_file/w", "", BOTH, ""),
    "Moodle, another assignment's ids": (MOODLE, "Ann Ash_12_assignsubmission_file/w", "Bo Bö_11_assignsubmission_file/w", "", NEITHER, "same assignment"),
    "Blackboard": (BLACKBOARD, f"Lab_12_15_ann_{WHEN}_w", f"Lab_12_15_bo_b_{WHEN}_w", "", BOTH, ""),
    "Brightspace": (BRIGHTSPACE, "1234-56 - Ann Ash - Jan 4, 2027 1000 AM - a - b", "1235-56 - Bo Bö - Jan 4, 2027 926 PM/w", "", BOTH, ""),
    "GitHub": (CANVAS, "hw-1-submissions/hw-1-ann/w", "hw-1-submissions/hw-1-bo-b/w", "", BOTH, ""),
    "GitHub, with a roster": (CANVAS, "hw-submissions/hw-cy/w", "hw-submissions/hw-b-b/w", GITHUB, BOTH, ""),
    "folders": (CANVAS, "hw-ann/work", "hw-bo_b/other", "", BOTH, ""),
    "dated": (CANVAS, "ann_12_15_hw", "bo_b_12_15_hw", "", BOTH, ""),
    "full names": (CANVAS, "Ann Ash homework", "bo-bo_homework", "", BOTH, ""),
    "part of a name": (CANVAS, "Ann Ash-Lee", "thanks to Cy Cedar", "", NEITHER, "no row has that name"),
    "a section's folder": (CANVAS, "101/zoe", "cy/zed", "", ["", "", "2.00"], "no row has that name"),
    "course code": (CANVAS, "CS_101_2027_x", "CS_102_2027_y", "", NEITHER, "no row has that name"),
    "lower-case code": (CANVAS, "cs_12_2027_x", "cs_12_2027_y", "", NEITHER, "no row has that name"),
    "numbered": (CANVAS, "student-101", "student-12", "", NEITHER, "no row has that name"),
}  # fmt: skip


@pytest.mark.parametrize("site", DOWNLOADS)
def test_each_mark_goes_to_its_owner_or_to_nobody(cli, site):
    book, first, second, roster, cells, said = DOWNLOADS[site]
    pack("all.zip", {f"{first}.ipynb": ONE, f"{second}.ipynb": TWO})
    Path("book.csv").write_text(book, "utf-8")
    Path("roster.csv").write_text(roster, "utf-8")
    options = [
        "--gradebook",
        "book.csv",
        "--chapter",
        1,
        *(["--roster", "roster.csv"] if roster else []),
    ]
    assert said in cli("grade", "all.zip", "--mine", *options).stdout
    assert marks("status") == [("graded",)] * 2
    filled = rows("grades/gradebook.csv")[-3:]
    column = next(name for name in filled[0] if name.startswith(("Softmax", "Grade", "Lab")))
    assert [row[column] for row in filled] == cells


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["team_12_101_9001_w", "ashann_102_9002_2027_w"], [("team_12", "101"), ("ashann", "102")]),
        (["ann_101_9001_20270104_w", "bo_102_9002_w"], [("ann", "101"), ("bo", "102")]),
        (["cs_229_2027_a", "cs_229_2027_b"], [("cs_229_2027_a", ""), ("cs_229_2027_b", "")]),
        ([f"Lab 1_ann_lee_{WHEN}_w"], [("ann_lee", "ann_lee")]),
        (["a_12_15_w", "bo", "cy"], [("a_12_15_w", ""), ("bo", ""), ("cy", "")]),
        ([f"Lab_3_2023_{WHEN}_w", f"Lab_3_2024_{WHEN}_w"], [("2023", "2023"), ("2024", "2024")]),
    ],
)
def test_with_no_roster_the_whole_download_settles_the_names(cli, names, students):
    pack("all.zip", {f"{name}.ipynb": ONE for name in names})
    cli("grade", "all.zip", "--mine")
    assert marks("student", "site_id") == students


def test_a_text_entry_is_not_an_absence(cli):
    pack("all.zip", {"ashann_101_9001_w.ipynb": ONE, "cedarcy_12_text.html": ""})
    Path("book.csv").write_text(CANVAS, "utf-8")
    result = cli("grade", "all.zip", "--mine", "--gradebook", "book.csv", "--chapter", 1)
    assert "No submission from 1: Bö, Bo." in result.stdout and "typed on the site" in result.stderr


def test_the_assignment_is_never_inferred_from_a_handful_of_files(cli):
    save("late/ashann_101_9001_w.ipynb", "one_more_nine = 1")
    Path("book.csv").write_text(CANVAS, "utf-8")
    result = cli("grade", "late", "--mine", "--gradebook", "book.csv")
    assert result.exit_code == 1 and "Give --chapter" in result.stdout
    assert rows("grades/gradebook.csv")[1]["Softmax (77)"] == ""


def test_the_reports_figures_leave_out_other_chapters(cli):
    for student, answer in zip("abc", [NUMBER, NUMBER, "one_more_nine = 1"], strict=True):
        save(f"class/{student}.ipynb", answer)
    cli("grade", "class", "--mine")
    report = Path("grades/report.html").read_text("utf-8")
    assert "Exercise 1." in report and "Exercise 2." not in report


USES_HELPER = notebook("from helpers import ratio", "gap_for_ratio = ratio")
HELPER = "ratio = 2.303"
HELPERS = {
    "Canvas": {"a_1_901_w.ipynb": USES_HELPER, "a_1_902_helpers.py": HELPER},
    "handed in again": {"a_1_901_w-1.ipynb": USES_HELPER, "a_1_902_helpers-1.py": HELPER},
    "Moodle": {f"A_1_assignsubmission_file/{n}": c for n, c in [("w.ipynb", USES_HELPER), ("helpers.py", HELPER)]},
    "own zip": {"a.zip": zipped({"hw/w.ipynb": USES_HELPER, "hw/helpers/__init__.py": HELPER})},
    "own folder": {"a/w.ipynb": USES_HELPER, "a/helpers.py": HELPER, "a/Untitled.ipynb": notebook("1")},
}  # fmt: skip


@pytest.mark.parametrize("case", HELPERS)
def test_a_students_own_files_come_along_and_nobody_elses(cli, case):
    other = {"Moodle": "B_2_assignsubmission_file/w", "own zip": "b", "own folder": "b/w"}
    pack("all.zip", HELPERS[case] | {f"{other.get(case, 'b_2_903_w')}.ipynb": USES_HELPER})
    assert cli("grade", "all.zip").exit_code == 0
    assert marks("status", "score") == [("graded", "1"), ("review", "0")]


def test_files_that_may_be_someone_elses_stay_behind_unless_all_is_mine(cli):
    for name in ("flat/a.ipynb", "flat/b.ipynb", "linked/c/w.ipynb"):
        save(name, "from helpers import ratio", "gap_for_ratio = ratio")
    Path("flat/helpers.py").write_text(HELPER)
    Path("linked/c/helpers.py").symlink_to(Path("flat/helpers.py").resolve())
    cli("grade", "flat", "linked")
    assert marks("status") == [("review",)] * 3
    for path in ("flat", "flat/a.ipynb"):
        cli("grade", path, "--mine")
        assert set(marks("score")) == {("1",)}


def test_a_scratch_notebook_or_a_blank_handout_does_not_hold_back_a_mark(cli):
    blank = notebook("gap_for_ratio = ...")
    files = {"w.ipynb": ONE, "Untitled.ipynb": notebook("print(1)"), "01-scores.ipynb": blank}
    files["Untitled1.ipynb"] = notebook("gap_for_ratio = 1")
    pack("all.zip", {f"a_1_90{at}_{name}": files[name] for at, name in enumerate(files)})
    assert cli("grade", "all.zip", "--mine").exit_code == 0
    assert marks("status", "score") == [("graded", "1")]
    assert "Untitled.ipynb" in Path("grades/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    "files",
    [
        {"section.zip": zipped({"a.ipynb": USES_HELPER, "b.ipynb": ONE, "helpers.py": HELPER})},
        {"a/Untitled.ipynb": USES_HELPER, "b/w.ipynb": ONE, "helpers.py": HELPER},
        {"Untitled.ipynb": USES_HELPER, "b.ipynb": ONE, "helpers.py": HELPER},
    ],
)
def test_several_students_are_not_taken_for_one(cli, files):
    pack("all.zip", files)
    cli("grade", "all.zip")
    assert marks("status") == [("review",), ("graded",)]


def test_a_link_to_a_classmates_notebook_earns_nothing(cli):
    save("class/b/w.ipynb", NUMBER)
    Path("class/a").mkdir()
    Path("class/a/w.ipynb").symlink_to("../b/w.ipynb")
    assert "link to another submission" in cli("grade", "class", "--mine").stderr
    assert marks("student", "score") == [("a/w", ""), ("b/w", "1")]


def test_one_student_cannot_fill_the_run(cli, monkeypatch):
    monkeypatch.setattr("softmaxlab.classroom.submissions.MAX_NOTEBOOKS", 2)
    pack("all.zip", {"a_1_901_w.zip": zipped({f"{at}.ipynb": ONE for at in range(9)})})
    assert "over 2 notebooks" in cli("grade", "all.zip", "--mine").stderr and len(rows()) == 3


def test_a_linked_folder_gets_its_row(cli):
    save("elsewhere/w.ipynb", NUMBER)
    save("class/a/w.ipynb", NUMBER)
    Path("class/b").symlink_to(Path("elsewhere").resolve())
    Path("class/loop").symlink_to(Path("class").resolve())
    cli("grade", "class", "--mine")
    assert marks("student") == [("a/w",), ("b/w",)]


def test_a_utf8_name_without_the_zips_flag(cli):
    with zipfile.ZipFile("all.zip", "w") as archive:
        archive.writestr("JosXX.ipynb", ONE)
    Path("all.zip").write_bytes(Path("all.zip").read_bytes().replace(b"sXX", "sé".encode()))
    cli("grade", "all.zip", "--mine")
    assert marks("student") == [("José",)]
