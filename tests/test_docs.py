"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from cluster_gui import cluster
from cluster_gui.algorithms import all_algorithms
from cluster_gui.analysis.schedule import schedule
from cluster_gui.charts.catalog import CHARTS
from cluster_gui.cli import main
from cluster_gui.core.resources import RESOURCES
from cluster_gui.core.text import set_language
from cluster_gui.summary.report import SECTIONS

ROOT = Path(__file__).resolve().parents[1]
PAGES = [*ROOT.glob("*.md"), *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"```(python|console)\n(.*?)```", page.read_text("utf-8"), re.S)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run_in_order_beside_the_samples(page, tmp_path, monkeypatch, qapp):
    shutil.copytree(RESOURCES / "samples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for kind, text in examples(page):
        if kind == "python":
            exec(text, {"__name__": __name__})
            continue
        for line in text.replace("\\\n", " ").splitlines():
            program, *arguments = shlex.split(line, comments=True)
            assert (program, main(arguments)) == ("cluster-gui", 0)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_example_algorithm_needs_no_edit_anywhere_else(tmp_path):
    """In a process of its own, where its folder is found beside the others."""
    [(_, source)] = examples(ROOT / "docs" / "architecture.md")
    (tmp_path / "bisecting").mkdir()
    (tmp_path / "bisecting" / "__init__.py").write_text(source, "utf-8")
    tests = ["algorithms/test_contract.py", "workspace/project", "summary"]
    code = "import sys, pytest, cluster_gui.algorithms as each; each.__path__.append(sys.argv[1]); "
    code += "sys.exit(pytest.main(['-qx', '-k', 'bisecting', *sys.argv[2:]]))"
    words = [sys.executable, "-c", code, tmp_path, *(ROOT / "tests" / name for name in tests)]
    ran = subprocess.run(words, cwd=ROOT, capture_output=True, encoding="utf-8", errors="replace")
    assert ran.returncode == 0, ran.stdout


def test_dbscan_differs_from_scikit_learn_on_the_edge_as_the_manual_says():
    from sklearn.cluster import DBSCAN
    from sklearn.datasets import load_iris

    iris = load_iris().data
    ours = cluster(iris, "dbscan", eps=0.3, min_samples=5).labels
    assert (ours.max() + 1, DBSCAN(0.3).fit_predict(iris).max() + 1) == (4, 3)
    assert ours.tolist() == DBSCAN(0.3 * (1 + 1e-9)).fit_predict(iris).tolist()


@pytest.mark.parametrize(("linkage", "power"), [("centroid", 2), ("average", 1)])
def test_the_schedule_under_z_scores_differs_from_spss_as_the_manual_says(linkage, power):
    from scipy.cluster import hierarchy

    rows = np.random.default_rng(0).normal(size=(12, 3))
    spss = hierarchy.linkage(rows / rows.std(axis=0, ddof=1), linkage)[:, 2] ** power
    ours = schedule(cluster(rows, "agglomerative", linkage=linkage, k=2, scale="zscore")).coefficients
    np.testing.assert_allclose(ours, spss * (12 / 11) ** (power / 2))


@pytest.mark.parametrize("page", sorted((ROOT / "docs").glob("*.zh-CN.md")), ids=lambda page: page.name)
def test_a_translation_has_the_headings_of_its_page(page):
    pages = page, page.with_name(page.name.replace(".zh-CN", ""))
    translated, english = (
        re.findall(r"(?m)^(#+) [^`\n]*(`\w+`)?", each.read_text("utf-8")) for each in pages
    )
    assert translated == english


@pytest.mark.parametrize(("language", "name"), [("en", "algorithms.md"), ("zh_CN", "algorithms.zh-CN.md")])
def test_every_setting_is_described_under_its_label_in_the_window(language, name):
    set_language(language)
    sections = re.split(r"(?m)^#+ ", (ROOT / "docs" / name).read_text("utf-8"))
    shared = next(section for section in sections if "`seed`" in section)
    missing = []
    for algorithm in all_algorithms():
        [own] = [section for section in sections if f"`{algorithm.id()}`" in section.partition("\n")[0]]
        for key, parameter in algorithm.parameters().items():
            if not re.search(rf"{re.escape(str(parameter.label))} ?[(（]`{key}`", own + shared):
                missing.append((algorithm.id(), key))
    assert missing == []


def test_every_chart_and_section_of_a_report_is_listed():
    page = (ROOT / "docs" / "exporting.md").read_text("utf-8")
    charts, sections = page.split("## Reports")
    assert [each for each in CHARTS if f"`{each}`" not in charts] == []
    rows = [f"| {each.title}{'' if each.usual else ' *'} | `{each.id}` |" for each in SECTIONS]
    assert [row for row in rows if row not in sections] == []


@pytest.mark.parametrize("page", sorted((ROOT / "docs").glob("*.zh-CN.md")), ids=lambda page: page.name)
def test_a_translation_links_to_translations(page):
    linked = re.findall(r"\]\(([\w-]+)\.md", page.read_text("utf-8"))
    assert [name for name in linked if page.with_name(f"{name}.zh-CN.md").exists()] == []
