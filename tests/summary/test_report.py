import re

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.stats import f_oneway
from sklearn.metrics import silhouette_score

from cluster_gui.algorithms import algorithm_ids, find_algorithm
from cluster_gui.core.errors import UserError
from cluster_gui.core.sheet import Sheet, listing
from cluster_gui.core.text import Text, speaking
from cluster_gui.data.settings import Preparation
from cluster_gui.files.memory import as_table
from cluster_gui.files.reading import read_text
from cluster_gui.files.writing.report import Heading, Paragraph
from cluster_gui.summary.report import SECTIONS, USUAL_SECTIONS, Material, Section, compose, find_sections
from cluster_gui.summary.solution import has_worked_solution
from cluster_gui.workspace.clustering import cluster_document
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.replay import record
from tests.support import blobs

TOWNS = "town,x,y,class\nAsh,0,0,a\nBay,1,0.5,a\nCove,,3,a\nDale,9,9,b\nElm,10,8,b\nFir,11,10,a"
WITHOUT_K = [section for section in USUAL_SECTIONS if section.id != "k"]  # It takes hundreds of runs.


def clustered(data, algorithm, names=None, scale="none", **parameters):
    table = read_text(data) if isinstance(data, str) else as_table(data)
    found = cluster_document(Document(table, Preparation(scale), find_algorithm(algorithm)(**parameters)))
    return found.renamed(found.naming(names or {}))


def reported(named, **options):
    steps = list(record(named.result)) if has_worked_solution(named.result) else []
    return compose(Material(named, replay=steps), **{"chosen": WITHOUT_K} | options)


def rows(report, title):
    sheet = sheet_of(report, title)
    return [sheet.row(line) for line in sheet.lines]


def sheet_of(report, caption):
    return next(
        block for block in report.blocks if isinstance(block, Sheet) and str(block.title).endswith(caption)
    )


def cells(report):
    sheets = [block for block in report.blocks if isinstance(block, Sheet)]
    return [cell for sheet in sheets for line in sheet.lines for cell in sheet.row(line)]


def prose(report):
    return " ".join(block.text for block in report.blocks if isinstance(block, Heading | Paragraph))


def test_the_tables_use_the_names_of_rows_and_clusters():
    report = reported(clustered(TOWNS, "agglomerative", {1: "North"}, scale="zscore", k=2))
    assert rows(report, "Members of each cluster") == [
        ["Cluster 1", "Ash, Bay"],
        ["North", "Dale, Elm, Fir"],
        ["Left out", "Cove"],
    ]
    means = sheet_of(report, "Cluster means")
    assert means.header() == ["Feature", "Cluster 1", "North", "Overall mean"]
    assert rows(report, "Cluster means") == [["x", "0.5", "10", "6.2"], ["y", "0.25", "9", "5.5"]]
    assert rows(report, "against clusters") == [["a", "2", "1", "3"], ["b", "0", "2", "2"]]
    assert [row[0] for row in rows(report, "after scaling")[1:3]] == ["Bay", "Dale"]
    assert "1 row is left out" in prose(report)
    assert "z-scores" in prose(report)


def test_centers_under_a_logarithm_stand_beside_the_same_kind_of_mean_of_all_rows():
    table = as_table(np.array([[1.0, 0], [4, 1], [1000, 10], [4000, 11]]))
    preparation = Preparation().with_transform(table, table.columns[:1], "log")
    report = reported(cluster_document(Document(table, preparation).with_values(k=2)))
    assert sheet_of(report, "Cluster centers").header()[-1] == "All rows"
    logged, plain = rows(report, "Cluster centers")
    assert (sorted(logged[1:3]), logged[3], plain[3]) == (["2", "2000"], f"{4000**0.5:.2f}", "5.5")


def test_of_many_rows_only_the_small_clusters_list_their_members():
    points = np.append(np.random.default_rng(0).normal(size=1600), [50, 51])[:, None]
    report = reported(clustered(points, "agglomerative", k=2))
    assert rows(report, "Members of each cluster") == [["Cluster 2", "x1601, x1602"]]
    assert "groups of up to 100 rows are listed" in prose(report)


def test_the_figures_agree_with_scipy_and_scikit_learn():
    points = blobs(80, spread=6)[0]
    clustering = clustered(points, "agglomerative", k=3, linkage="average")
    report, labels = reported(clustering), clustering.result.labels
    f = f_oneway(*(points[labels == cluster] for cluster in range(3))).statistic
    tests = [row[1].removeprefix("F(2, 77) = ") for row in rows(report, "differs between the clusters")]
    assert list(map(float, tests)) == pytest.approx(sorted(f, reverse=True), rel=5e-3)
    assert float(rows(report, "Validity indices")[0][1]) == pytest.approx(
        silhouette_score(points, labels), rel=1e-3
    )
    heights = [float(row[3]) for row in rows(report, "Agglomeration schedule")]
    assert heights == pytest.approx(linkage(points, "average")[:, 2], rel=1e-3)
    assert "Worked solution" not in prose(report)


def test_the_method_gives_every_digit_what_was_estimated_and_the_source():
    given = clustered(TOWNS, "one_pass", threshold=3.1234567)
    assert "= 3.1234567, Distance = Euclidean." in prose(reported(given))
    assert given.result.algorithm.about.source in prose(reported(given))
    assert "(estimated from the data), Distance" in prose(reported(clustered(TOWNS, "one_pass")))


def test_centers_that_lie_close_together_keep_their_digits():
    report = reported(clustered([[116.401], [116.403], [116.451], [116.453]], "agglomerative", k=2))
    assert rows(report, "Cluster means")[0][1:] == ["116.402", "116.452", "116.427"]


def test_the_worked_solution_has_each_step_with_its_table():
    clustering = clustered([[0], [1], [5]], "agglomerative", k=2, linkage="single")
    report = reported(clustering)
    assert [block.text[:7] for block in report.blocks if isinstance(block, Heading) and block.level == 2] == [
        f"Step {number}:" for number in range(1, 6)
    ]
    [first] = (block for block in report.blocks if isinstance(block, Sheet) and "D(0)" in str(block.title))
    assert [row[1:] for row in rows(report, "D(0)")] == [["0", "", ""], ["1", "0", ""], ["5", "4", "0"]]
    assert [field.cell(line) for field in first.fields for line in field.lit] == ["1"]
    assert "Step 1" not in prose(compose(Material(clustering)))


@pytest.mark.parametrize(
    ("shape", "algorithm", "parameters"),
    [
        ((20_000, 2), "one_pass", {"threshold": 0.05}),
        ((3000, 2), "agglomerative", {}),
        ((50, 400), "agglomerative", {}),
    ],
)
def test_a_report_is_bounded_and_says_what_it_leaves_out(shape, algorithm, parameters):
    report = reported(clustered(np.random.default_rng(0).normal(size=shape), algorithm, **parameters))
    letters = len("".join(cells(report)))
    assert letters < 100_000
    assert "are listed" in prose(report) or "largest clusters" in prose(report)


@pytest.mark.parametrize(
    ("points", "algorithm", "parameters", "found"),
    [
        ([[1, 2]], "agglomerative", {}, 1),
        ([[1, 2]] * 3, "kmeans", {}, 1),
        ([[0], [5]], "dbscan", {"eps": 1, "min_samples": 2}, 0),
    ],
)
def test_results_with_nothing_to_compare(points, algorithm, parameters, found):
    with speaking("zh_CN"):
        report = reported(clustered(points, algorithm, **parameters))
    assert f"共得到 {found} 个簇" in prose(report)
    assert "nan" not in " ".join([prose(report), *cells(report)])


@pytest.mark.parametrize("name", algorithm_ids())
def test_every_algorithm_is_reported_with_its_own_figures(name):
    points, classes = blobs(30, seed=3)
    clustering = cluster_document(
        Document(as_table(points, classes=classes), algorithm=find_algorithm(name)())
    )
    report, about = reported(clustering), clustering.result.algorithm.about
    assert str(about.name) in prose(report)
    figures = {str(figure.name) for figure in clustering.result.model.figures()}
    assert {row[0] for row in rows(report, "Validity indices")} >= figures


@pytest.mark.parametrize("given", [{"k": 2}, {"centers": [[0, 0], [9, 9]]}])
def test_a_number_of_clusters_that_was_given_is_neither_estimated_nor_found(given):
    text = prose(reported(clustered(TOWNS, "kmeans", **given)))
    assert "Clusters k = 2," in text and "The result has 2 clusters." in text
    assert "estimated" not in text and "found" not in text


def test_a_number_of_clusters_that_was_left_out_is_marked_as_estimated():
    assert re.search(r"Clusters k = \d \(estimated", prose(reported(clustered(TOWNS, "kmeans"))))


def test_many_given_centers_are_cut_short_between_two_points():
    points = [[place, place] for place in range(200)]
    assert "(0, 0) (1, 1) " in (text := prose(reported(clustered(points, "kmeans", centers=points))))
    assert "(199, 199)" not in text and ") …" in text


def test_sections_can_be_chosen_and_added():
    extra = Section(
        "size", Text("Size"), lambda given: [listing("Mine", ["n"], [[given.named.result.cluster_count]])]
    )
    report = reported(clustered(TOWNS, "kmeans", k=2), chosen=[SECTIONS[1], extra])
    assert [block.text for block in report.blocks if isinstance(block, Heading)] == [
        "Method",
        "Size",
        "References",
    ]
    assert rows(report, "Table 1. Mine") == [["2"]]


@pytest.mark.parametrize(
    ("k", "conclusion"),
    [
        (3, "With 6 of 6 criteria, k = 3 has more support than any other value, and was adopted."),
        (5, "The adopted k = 5 is preferred by 0 of 6 criteria, fewer than k = 3, so it needs a reason"),
    ],
)
def test_the_usual_report_justifies_k_only_as_far_as_the_evidence_goes(k, conclusion):
    report = compose(Material(clustered(blobs(45)[0], "agglomerative", k=k)))
    assert conclusion in prose(report)
    assert "[2] Tibshirani" in prose(report) and "Stability" not in prose(report)
    assert [field.lit for field in sheet_of(report, "for each k").fields[1:-1]] == [{2}] * 6


def test_a_k_that_was_not_compared_is_not_judged():
    report = reported(clustered(blobs(45)[0], "agglomerative", height=0), chosen=find_sections("k"))
    assert "The adopted k = 45 was not among the values compared." in prose(report)


def test_the_further_sections_come_when_asked_for():
    points = blobs(45)[0]
    clustering = clustered(np.column_stack([points, -2 * points[:, 0]]), "agglomerative", k=3)
    report = reported(clustering, chosen=find_sections("variables, stability，sensitivity"))
    headings = [block.text for block in report.blocks if isinstance(block, Heading)]
    assert headings == ["Stability", "Sensitivity", "Clustering of variables", "References"]
    assert [row[1] for row in rows(report, "Stability of each cluster")] == ["stable"] * 3
    assert rows(report, "one choice is changed")[0] == ["Scaling", "z-score", "identical", "3", "1.00", "0%"]
    assert [row[2] for row in rows(report, "Groups of features")] == ["V1, V3", "V2"]
    with pytest.raises(UserError, match="no section “gap”"):
        find_sections("data,gap")


def test_a_section_that_cannot_be_made_says_why_and_cites_nothing():
    report = reported(clustered([[0], [5]], "dbscan", eps=1), chosen=find_sections("all"))
    assert "There are no clusters to check." in prose(report)
    assert "[2]" not in prose(report) and "Choice of k" not in prose(report)
