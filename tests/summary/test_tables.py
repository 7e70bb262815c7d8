import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.metrics import silhouette_score

from cluster_gui import cluster, read_table
from cluster_gui.algorithms import all_algorithms, find_algorithm
from cluster_gui.analysis.profiles import profile
from cluster_gui.core.parameters import Flag
from cluster_gui.core.table import Role
from cluster_gui.core.text import speaking
from cluster_gui.data.settings import Preparation
from cluster_gui.files.reading import read_text
from cluster_gui.files.writing.report import Paragraph
from cluster_gui.methods.common_parameters import K
from cluster_gui.summary.report import Material, compose
from cluster_gui.summary.tables import save_labels
from cluster_gui.workspace.clustering import cluster_document
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.edits import move_rows, remove_rows

TEXT = "id,x,y\n01,0,0\n02,0,1\n03,NA,3\n04,10,0\n05,10,1\n06,50,50"


def clustered(algorithm, text=TEXT, preparation=None, **values):
    return cluster_document(
        Document(read_text(text), preparation or Preparation(), find_algorithm(algorithm)(**values))
    )


def test_clusters_count_from_one_with_zero_for_noise_and_nothing_for_a_row_left_out(tmp_path):
    clustering = clustered("dbscan", eps=2, min_samples=2)
    save_labels(clustering.renamed(clustering.naming({1: "东"})), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text("utf-8-sig").splitlines() == [
        "id,x,y,cluster,cluster_name,cluster_distance,cluster_outlier",
        "01,0,0,1,Cluster 1,0.5,0",
        "02,0,1,1,Cluster 1,0.5,0",
        "03,,3,,,,",
        "04,10,0,2,东,0.5,0",
        "05,10,1,2,东,0.5,0",
        "06,50,50,0,Noise,,1",
    ]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_memberships_follow_their_rows_and_do_not_reopen_as_features(tmp_path, suffix):
    clustering = clustered("fuzzy_cmeans", preparation=Preparation(row_order=2), k=3)
    save_labels(clustering, tmp_path / f"t{suffix}")
    again = read_table(tmp_path / f"t{suffix}")
    shares = np.column_stack([again.find(f"membership_{number}").numbers for number in (1, 2, 3)])
    np.testing.assert_array_equal(shares[clustering.result.rows], clustering.result.memberships)
    assert np.isnan(shares[2]).all()
    assert [column.name for column in again.having(Role.FEATURE)] == ["x", "y"]
    assert [column.name for column in again.having(Role.CLASS)] == ["cluster"]
    assert [each.name for each in profile(cluster(again, "kmeans", k=2)).portraits] == ["x", "y"]


def test_an_earlier_cluster_column_is_kept(tmp_path):
    save_labels(clustered("kmeans", "x,cluster\n0.5,7\n0.6,7\n9.5,8", k=1), tmp_path / "t.csv")
    frame = pd.read_csv(tmp_path / "t.csv")
    assert list(frame)[:4] == ["x", "cluster", "cluster (2)", "cluster_name (2)"]
    assert (frame["cluster"].tolist(), frame["cluster (2)"].tolist()) == ([7, 7, 8], [1, 1, 1])


def test_the_workbook_describes_the_result(tmp_path):
    clustering = clustered("agglomerative", preparation=Preparation("minmax"), k=2)
    save_labels(clustering, tmp_path / "t.xlsx")
    book = {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(tmp_path / "t.xlsx")}
    assert list(book) == ["Data", "Cluster centers", "Indices", "Settings", "Profiles", "Typical rows"]
    assert book["Data"][1] == ("01", 0, 0, 1, "Cluster 1", pytest.approx(np.hypot(5, 0.5) / 50), 0)
    assert book["Profiles"][1][:3] == ("x*", "5.0 ± 5.8", "50.0")
    assert book["Typical rows"][-1] == (2, "Cluster 2", "06", 50, 50)
    assert book["Cluster centers"][1:] == [
        (1, "Cluster 1", 4, pytest.approx(5), pytest.approx(0.5)),
        (2, "Cluster 2", 1, 50, 50),
    ]
    expected = silhouette_score(clustering.result.data.points, clustering.result.labels)
    assert book["Indices"][1] == ("Silhouette", pytest.approx(expected), None)
    assert {("Scaling", "Min-max", None), (str(K.label), 2, None)} <= set(book["Settings"])


def test_a_result_that_is_all_noise_exports(tmp_path):
    save_labels(clustered("dbscan", eps=0.1), tmp_path / "t.xlsx")
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    assert book["Cluster centers"].max_row == 1 and book["Data"]["D2"].value == 0


def settings_in(path):
    return list(openpyxl.load_workbook(path).worksheets[3].values)


def test_the_chinese_workbook_words_a_flag_as_the_report_does(tmp_path):
    kind, name, flag = next(
        (kind, name, parameter)
        for kind in all_algorithms()
        for name, parameter in kind.parameters().items()
        if isinstance(parameter, Flag) and not kind.about.needs_classes
    )
    clustering = clustered(kind.id(), **{name: False})
    with speaking("zh_CN"):
        save_labels(clustering, tmp_path / "t.xlsx")
        assert (str(flag.label), "否", None) in settings_in(tmp_path / "t.xlsx")
        assert f"{flag.label} = 否" in str(compose(Material(clustering)).blocks)


def test_a_k_that_follows_from_given_centers_is_not_called_estimated(tmp_path):
    save_labels(clustered("kmeans", centers=[[0, 0.5], [10, 0]]), tmp_path / "t.xlsx")
    expected = {(str(K.label), 2, None), ("Centers", "(0, 0.5) (10, 0)", None)}
    assert expected <= set(settings_in(tmp_path / "t.xlsx"))


def test_the_workbook_and_the_report_say_how_the_rows_were_changed(tmp_path):
    table = remove_rows(read_text(TEXT), np.array([0, 5]))
    table = move_rows(table, np.array([0]), {"x": 0.5})
    clustering = cluster_document(Document(table, algorithm=find_algorithm("kmeans")(k=2)))
    save_labels(clustering, tmp_path / "t.xlsx")
    note = "The data was changed after it was opened: 1 row edited, 2 rows deleted."
    assert ("Note", None, note) in settings_in(tmp_path / "t.xlsx")
    assert Paragraph(note) in compose(Material(clustering)).blocks


def test_a_list_of_features_too_long_for_a_cell_is_cut(tmp_path):
    names = ",".join("𠮷" * 200 + str(place) for place in range(100))
    text = "\n".join([names, ",".join(["0.5"] * 100), ",".join(["1.5"] * 100)])
    save_labels(clustered("kmeans", text, k=2), tmp_path / "t.xlsx")
    assert settings_in(tmp_path / "t.xlsx")[3][1].startswith("𠮷" * 200 + "0, ")


def test_the_notes_under_a_workbooks_profiles_widen_no_column(tmp_path):
    save_labels(clustered("kmeans", k=2), tmp_path / "t.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx")["Profiles"]
    widths = [sheet.column_dimensions[letter].width for letter in "AB"]
    assert widths == [12, len("Cluster 1 (n = 4)") + 2]
