"""The solution, the exercise sheets and the replay's web page, from the command."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import docx
import pytest

from cluster_gui.cli import main

MARKUP = "</p><script>"
BROWSER = shutil.which("chromium") or shutil.which("google-chrome")


@pytest.fixture(autouse=True)
def folder(qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("题.csv").write_text(f"name,<x>,y\n{MARKUP},0,0\n乙,1,0\nc,3,0\nd,10,0\ne,14,1", "utf-8")


def run(options, file="题.csv"):
    return main(["run", "nearest_neighbor", file, "--threshold", "3.5", *options.split()])


def test_a_solution_has_the_problem_the_working_and_the_answer_alone():
    assert run("--solution a.docx") == 0
    document = docx.Document("a.docx")
    headings = [each.text for each in document.paragraphs if each.style.name.startswith("Heading")]
    assert headings == ["Problem", "Working", "Answer"]
    assert re.fullmatch(r"Name: _+\s+Student number: _+", document.paragraphs[1].text)
    # Each step's table repeats the one before, so only the last is printed.
    points, distances = ([[cell.text for cell in row.cells] for row in each.rows] for each in document.tables)
    assert points[:2] == [["", MARKUP, "乙", "c", "d", "e"], ["<x>", "0", "1", "3", "10", "14"]]
    assert {"1", "3", "10", "14.04", "4.123"} <= {cell for row in distances for cell in row}


def test_the_key_is_for_the_same_problems_as_the_sheets():
    assert run("--exercises a.docx --answer-key b.docx --problems 3 --problem-points 6 --series 7") == 0
    sheets, key = docx.Document("a.docx"), docx.Document("b.docx")
    posed, solved = ([[cell.text for cell in each._cells] for each in file.tables] for file in (sheets, key))
    assert len(posed) == 3
    assert posed == [table for table in solved if "y" in table]
    assert len([each for each in sheets.paragraphs if each.paragraph_format.page_break_before]) == 2


def test_a_solution_of_many_rows_is_refused(capsys):
    Path("many.csv").write_text("x\n" + "\n".join(str(row**2 / 7) for row in range(51)), "utf-8")
    assert run("--solution a.html", "many.csv") != 0
    assert "50 rows at most, not 51" in capsys.readouterr().err
    assert not Path("a.html").exists()


def test_users_text_stays_text_and_nothing_is_fetched():
    assert run(f"--animation a.html --solution b.html --title {MARKUP}") == 0
    for name, scripts in ("a.html", 1), ("b.html", 0):
        page = Path(name).read_text("utf-8")
        assert page.count("<script") == scripts
        assert "&lt;/p&gt;&lt;script&gt;" in page
        assert set(re.findall(r'(?:src|href)="(\w*)', page)) == {"data"}


@pytest.mark.skipif(not BROWSER, reason="needs Chromium")
def test_the_page_steps_in_a_browser(tmp_path):
    assert run("--animation a.html") == 0
    probe = """<script>
    const press = (key) => () => document.dispatchEvent(new KeyboardEvent("keydown", {key}));
    const click = (id) => () => document.getElementById(id).click();
    const acts = [click("back"), click("forward"), press("PageDown"), press("End"),
      press("ArrowRight"), click("back")];
    const shown = () => [...document.querySelectorAll("h2")].filter((each) => each.offsetHeight);
    const seen = acts.map((act) => (act(), shown().map((each) => each.textContent).join()));
    document.title = JSON.stringify(seen);
    </script>"""
    page = tmp_path / "a.html"
    page.write_text(page.read_text("utf-8") + probe, "utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    words = [BROWSER, *flags, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", page.as_uri()]
    dom = subprocess.run(words, capture_output=True, encoding="utf-8", timeout=60, check=True).stdout
    titles = json.loads(re.search("<title>(.*?)</title>", dom)[1])
    assert titles[0].startswith("Start from")
    assert titles[1:] == ["Read 乙 = (1, 0)", "Read c = (3, 0)", "Result", "Result", "Read e = (14, 1)"]
