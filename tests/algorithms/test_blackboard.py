"""What a replay says and shows is what a teacher would write on the blackboard."""

import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from cluster_gui import UserError, cluster
from cluster_gui.algorithms import all_algorithms, find_algorithm
from cluster_gui.core.marks import Symbols
from cluster_gui.core.text import speaking
from cluster_gui.files.reading import read_table, read_text
from cluster_gui.summary.sheets import step_sheet
from cluster_gui.summary.solution import new_tables
from cluster_gui.workspace.clustering import cluster_document
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.examples import example_groups
from cluster_gui.workspace.replay import record

HAN = "A1(2,10), A2(2,5), A3(8,4), B1(5,8), B2(7,5), B3(6,4), C1(1,2), C2(4,9)"


def replay_of(document):
    return record(cluster_document(document).result)


def example(name):
    every = (each for group in example_groups().values() for each in group)
    return next(each for each in every if str(each.name).startswith(name)).load()


@pytest.fixture
def han(tmp_path):
    (tmp_path / "han.txt").write_text(HAN, "utf-8")
    table = read_table(tmp_path / "han.txt")
    return lambda name, **values: replay_of(Document(table, algorithm=find_algorithm(name)(**values)))


def test_k_means_has_the_books_criterion_in_a_phase_for_each_round(han):
    replay = han("kmeans", centers=[[2, 10], [5, 8], [1, 2]])
    assert [each.value for each in replay.criteria(len(replay))] == pytest.approx([67, 29, 19.6875, 43 / 3])
    assert [each.value for each in replay.criteria(2)] == [67]
    assert str(replay[5].caption).endswith("B1 moves to S1: it is 2.5 from Z1 and 3.132 from Z2.")
    phases = [(str(name), first) for name, first in replay.phases]
    assert phases == [("Start", 0), *((f"Round {n}", 2 * n - 1) for n in range(1, 5)), ("Result", 8)]


@pytest.mark.parametrize("name", ["kmeans", "kprototypes"])
def test_small_data_begins_at_the_winning_start(han, name):
    assert str(han(name, k=3)[0].title) == "Starting centers"


@pytest.mark.parametrize("name", [each.id() for each in all_algorithms() if not each.about.needs_classes])
def test_every_replay_has_named_phases(han, name):
    assert len(han(name).phases) > 2


def test_each_criterion_ends_at_the_figure_of_its_result(han):
    points = han("kmeans").result.data.points

    def last(replay):
        return replay.criteria(len(replay))[-1].value

    replay = han("som")
    assert last(replay) == pytest.approx(cdist(points, replay.result.model.units).min(axis=1).mean())
    replay = han("isodata", k=3)
    assert last(replay) == pytest.approx(cdist(points, replay.result.centers).min(axis=1).mean())
    replay = han("leiden")
    assert last(replay) == pytest.approx(replay.result.model.modularity)
    replay = han("affinity_propagation", preference=-10)
    assert last(replay) == pytest.approx(-10 * 3 - (5 + 2) - (2 + 2) - 10, rel=1e-4)


def test_cure_lights_the_pair_of_its_caption():
    for scene in replay_of(example("Twelve points: CURE")).steps[1:-1]:
        [(row, column)], names = scene.table.lit, scene.table.row_names
        assert str(scene.title) == f"Merge {names[column]} and {names[row]}"
        assert scene.table.values[row, column] == pytest.approx(np.nanmin(scene.table.values))
        assert scene.labels.max() < 4


def test_the_answer_gives_the_centers_and_names_the_noise(han):
    assert "Z1 = (3.667, 9)" in str(han("kmeans", centers="A1;B1;C1")[-1].caption)
    assert str(han("dbscan", eps=2.3, min_samples=3)[-1].caption).endswith("Noise: A2, C1.")


def test_the_answer_names_centers_that_are_rows(han):
    assert str(han("max_min")[-1].caption).endswith("Centers: Z1 = A1, Z2 = A3, Z3 = C1.")
    assert "Centers" not in str(han("gaussian_mixture", k=2)[-1].caption)


def test_no_cluster_takes_the_name_of_a_row(han):
    assert str(han("hdbscan")[4].title) == "Split G1"
    table = read_text("S1(0,0), S2(1,0), S3(3,1), S4(10,5)")
    replay = replay_of(Document(table, algorithm=find_algorithm("kmeans")(centers="S1;S2")))
    assert "S2 moves to C1" in str(replay[3].caption)
    assert "C1 = {S1, S2, S3}, C2 = {S4}" in str(replay[-1].caption)


@pytest.mark.parametrize("name", [each.id() for each in all_algorithms() if not each.about.needs_classes])
def test_no_caption_counts_nothing(han, name):
    for scene in han(name):
        assert not re.search(
            r"(?<![:\d.] )(?<![\d.])\b0 (point|cluster|waiting|compressed|retained)", str(scene.caption)
        )


def test_a_solution_prints_no_table_twice(han):
    def titles(replay):
        return [
            str(each.title)
            for each in new_tables(replay.result.data, replay, range(len(replay))).values()
            if each
        ]

    assert titles(han("agglomerative")).count("Distance matrix D(0)") == 1
    assert len(titles(han("dbscan", eps=2.3, min_samples=3))) == 1
    matrix = read_text("name,P,Q,R,S\nP,0,1,5,9\nQ,1,0,4,8\nR,5,4,0,6\nS,9,8,6,0")
    given = replay_of(Document(matrix, algorithm=find_algorithm("agglomerative")()))
    assert titles(given) == ["Distance matrix D(1)", "Distance matrix D(2)"]


def test_pasted_names_are_headed_in_chinese_but_a_files_as_its_script_finds_them(tmp_path):
    (tmp_path / "han.txt").write_text(HAN, "utf-8")
    with speaking("zh_CN"):
        tables = read_text(HAN), read_text("name,x\na,1\nb,2"), read_table(tmp_path / "han.txt")
    assert [table.columns[0].name for table in tables] == ["名称", "name", "name"]


@pytest.mark.parametrize("name", ["kmeans", "agglomerative", "dbscan", "max_min", "density_peaks", "bfr"])
def test_rows_keep_their_own_names(han, name):
    told = " ".join(
        f"{each.title} {each.caption} {each.table and each.table.row_names}" for each in han(name)
    )
    assert "C2" in told
    assert "x1" not in told


def test_agnes_lights_the_pair_of_its_caption_and_keeps_the_rest_back():
    replay = replay_of(example("Watermelon 4.0: Agglomerative"))
    assert not len(replay[0].revealed)
    for made, scene in enumerate(replay.steps[1:], 1):
        [(row, column)], names = scene.table.lit, scene.table.row_names
        assert f"D({names[column]}, {names[row]})" in str(scene.caption)
        assert scene.table.values[row, column] == pytest.approx(replay.result.tree[made - 1, 2])
        assert f"G{made}" in scene.group_names.values()
        assert scene.revealed == range(made)
        assert {*scene.merge_names.values()} == {f"G{made}", *(each for each in names if each[0] == "G")}
    assert max(scene.labels.max() for scene in replay.steps) < 12
    assert replay[-2].shows_cut
    np.testing.assert_array_equal(replay[-2].labels, replay.result.labels)


def test_lvq_shows_the_classes_and_the_distances_that_belong_to_the_positions():
    replay = replay_of(example("Watermelon 4.0: Learning"))
    for point, scene in zip(replay.result.data.points, replay.steps[1:-1], strict=True):
        positions, distances = scene.table.values[:, :2], scene.table.values[:, 2]
        np.testing.assert_allclose(np.linalg.norm(positions - point, axis=1), distances)
    assert sorted(len(mark.positions) for mark in replay[0].marks if isinstance(mark, Symbols)) == [13, 17]


@pytest.mark.parametrize("chunk_size", [None, 2, 4])
def test_bfr_absorbs_points_of_a_small_exercise(chunk_size):
    document = example("Twelve points: BFR")
    replay = replay_of(
        Document(document.table, algorithm=document.algorithm.with_values(chunk_size=chunk_size))
    )
    reads = [scene for scene in replay.steps if str(scene.title).startswith("Read")]
    assert any(scene.table.lit for scene in reads)
    assert not any(
        "inf" in step_sheet(scene.table).as_text(np.arange(len(scene.table.values))) for scene in reads
    )
    assert replay.result.labels.tolist() in ([0, 1] * 6, [1, 0] * 6)


def test_isodata_lights_a_line_with_the_conditions_of_its_caption():
    replay = replay_of(example("Eight points"))
    scene = next(each for each in replay.steps if "The round is odd and" in str(each.caption))
    assert "D_j > D,  N_j > 2(θ_N + 1)" in replay.result.algorithm.about.pseudocode[scene.line].formula
    with speaking("zh_CN"):
        assert str(scene.caption).endswith("没有簇满足分裂条件。")


def test_dbscan_uses_the_three_terms():
    with speaking("zh_CN"):
        told = "".join(str(scene.caption) for scene in replay_of(example("西瓜数据集 4.0：DBSCAN")).steps)
    assert all(term in told for term in ["密度直达", "由 x3 密度可达", "经 x3 密度相连"])


def test_the_mixture_example_climbs_until_it_converges():
    replay = replay_of(example("Watermelon 4.0: Gaussian"))
    assert not replay.result.model.notes
    assert (np.diff([each.value for each in replay.criteria(len(replay))]) > 0).sum() > 5


@pytest.mark.parametrize("name", ["Unequal sizes", "Outliers", "A bad start"])
def test_k_means_fails_where_an_example_says_so(name):
    result = cluster_document(example(name)).result
    assert adjusted_rand_score(result.data.classes, result.labels) < 0.6


def formulas(replay):
    return [getattr(line, "formula", "") for line in replay.result.pseudocode]


def test_k_means_by_another_distance_has_the_formula_of_its_curve(han):
    replay = han("kmeans", centers=[[2, 10], [5, 8], [1, 2]], metric="manhattan")
    assert "J = Σ_j Σ d(x, Z_j)" in formulas(replay)
    [first] = replay.criteria(1)
    assert (str(first.name), first.value) == ("Criterion J", 4 + 7 + 5 + 5 + 2)
    assert "J = Σ_j Σ |x − Z_j|^2" in formulas(han("kmeans"))


def test_a_formula_follows_the_setting_that_decides_it(han):
    counted = han("density_peaks", kernel="cutoff", cutoff=5)
    assert "≤ d_c" in formulas(counted)[0]
    assert counted.result.model.density[0] == 3  # A2 is exactly 5 from A1.
    assert "exp" in formulas(han("density_peaks"))[0]
    assert "max d" in formulas(han("fuzzy_closure"))[0]
    assert "Σ min" in formulas(han("fuzzy_closure", similarity="max_min"))[0]


def test_given_similarities_are_merged_at_their_greatest_and_built_by_no_formula():
    table = read_text("1\n0.8 1\n0.1 0.3 1\n0.2 0.4 0.7 1\n")
    merging, closing = (
        formulas(replay_of(Document(table, algorithm=find_algorithm(name)())))
        for name in ("agglomerative", "fuzzy_closure")
    )
    assert (merging[1], closing[0]) == ("S_{pq} = max S_{ij}", "")


@pytest.mark.parametrize("name", ["kmeans", "kprototypes"])
def test_trials_have_a_curve_of_their_own(name):
    replay = record(cluster(np.random.default_rng(0).random((400, 2)), name, k=5, n_init=3))
    trials, rounds = replay.criteria(2), replay.criteria(len(replay))
    assert [str(each.name) for each in trials] == ["Criterion J of each trial"] * 3
    assert {str(each.name) for each in rounds} == {"Criterion J"}
    assert rounds[-1].value == pytest.approx(min(each.value for each in trials), rel=0.01)


def test_affinity_propagation_shows_r_and_then_a_as_worked_by_hand(han):
    replay = han("affinity_propagation", preference=-10, max_iter=3)
    points, own = replay.result.data.points, np.eye(8, dtype=bool)
    s, r, a = np.where(own, -10, -cdist(points, points, "sqeuclidean")), 0, 0
    for step in (1, 3, 5):
        rivals = np.where(own, -np.inf, (a + s)[:, None]).max(axis=2)
        r = (r + s - rivals) / 2
        votes = np.where(own, 0, r.clip(0))
        a = (a + np.where(own, votes.sum(0), (r.diagonal() + votes.sum(0) - votes).clip(None, 0))) / 2
        np.testing.assert_allclose(replay[step].table.values, r, atol=1e-3)
        np.testing.assert_allclose(replay[step + 1].table.values, np.c_[a, (r + a).diagonal()], atol=1e-3)
    assert step_sheet(replay[1].table).row(0)[1:4] == ["-2.5", "-10", "-33.5"]
    assert len(replay) == 9  # Three rounds, and no second attempt with another damping.


def test_diana_parts_a_pair_in_one_step(han):
    told = [str(scene.caption) for scene in han("divisive", k=3).steps]
    assert "Its two points, A2 and C1, part at height 3.162." in " ".join(told)
    assert sum("has the greatest mean distance" in each for each in told) == 4


def test_pam_has_its_phases_even_if_no_swap_helps(han):
    assert [str(phase.name) for phase in han("kmedoids", k=1).phases] == ["Start", "Swaps", "Result"]


def test_the_closures_tree_is_cut_at_the_level_of_its_caption():
    table = read_text("1\n0.8 1\n0.1 0.3 1\n0.2 0.4 0.7 1\n")
    replay = replay_of(Document(table, algorithm=find_algorithm("fuzzy_closure")(k=2)))
    [tree] = replay.result.charts
    assert (str(replay[-2].title), tree.top - tree.height) == ("Cut at λ = 0.7", pytest.approx(0.7))


def test_no_table_of_diana_has_an_empty_column(han):
    assert all(np.isfinite(scene.table.values).all() for scene in han("divisive").steps if scene.table)


def test_dianas_legend_has_the_clusters_that_its_captions_number(han):
    split = next(scene for scene in han("divisive").steps if "cluster 3 is" in str(scene.caption))
    assert [*map(str, split.legend.values())] == ["Cluster 1", "Cluster 2", "Cluster 3"]


def test_diana_draws_its_tree_from_the_top_each_split_once_its_points_have_moved(han):
    splits = 0
    for scene in han("divisive").steps:
        is_split = str(scene.title).startswith("Split cluster")
        splits += is_split
        assert (list(scene.revealed), scene.tree_row is not None) == (list(range(7 - splits, 7)), is_split)


def test_the_closures_tree_grows_as_the_matrix_is_squared():
    chain = read_text("1\n0.9 1\n0.1 0.8 1\n0.1 0.1 0.7 1\n0.1 0.1 0.1 0.6 1\n")
    steps = replay_of(Document(chain, algorithm=find_algorithm("fuzzy_closure")(k=2))).steps
    # R to the power p spans p links of the chain.
    assert [list(scene.revealed) for scene in steps] == [[0], [0, 1], [0, 1, 2, 3], [0, 1, 2, 3]]
    [strongest] = record(cluster(np.random.default_rng(0).random((60, 2)), "fuzzy_closure", k=2)).steps
    assert len(strongest.revealed) == 59


def test_each_kind_of_covariance_has_its_formula(han):
    kinds = "full", "diag", "tied", "spherical"
    shown = [formulas(han("gaussian_mixture", k=2, covariance=kind))[2].split(",  ")[-1] for kind in kinds]
    assert shown[0] == "Σ_j = Σ_i γ_{ij} (x_i − μ_j)(x_i − μ_j)^T / n_j"
    assert len({each for each in shown if each.startswith("Σ_j = ")}) == 4


def test_sampled_pam_has_a_curve_of_its_samples_and_then_improves_on_the_best(monkeypatch):
    monkeypatch.setattr("cluster_gui.algorithms.kmedoids.EXACT_ROWS", 100)
    monkeypatch.setattr("cluster_gui.algorithms.kmedoids._SAMPLE_ROWS", 50)
    points = np.random.default_rng(0).random((400, 2))
    replay = record(cluster(points, "kmedoids", k=3))
    totals = [cdist(points, scene.marks[0].positions).min(axis=1).sum() for scene in replay.steps]
    assert [each.value for each in replay.criteria(len(replay))] == pytest.approx(totals[:5])
    assert [(str(name), first) for name, first in replay.phases] == [
        ("Trials", 0),
        ("Assignment", 5),
        ("Result", 8),
    ]
    assert totals[5] == pytest.approx(replay.result.model.total_distance)
    assert f"from {min(totals[:5]):.4g} to {totals[5]:.4g}" in str(replay[5].caption)


def test_notes_and_refusals_name_a_setting_by_its_label(han):
    [note] = han("kmeans", centers=[[2, 10], [5, 8], [1, 2]], max_iter=2).result.model.notes
    assert str(note) == "Stopped before converging, as “Most rounds” is 2."
    with pytest.raises(UserError, match="Each point of “First center” needs 2"):
        han("max_min", first=[1, 2, 3])
