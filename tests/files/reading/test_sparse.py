"""LIBSVM, and what ARFF allows in its rows."""

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file

from cluster_gui import UserError, read_table
from cluster_gui.files.reading import formats, read_text
from tests.files.reading.helpers import cells, names, notes, roles, saved

ARFF = "@relation r\n@attribute a numeric\n@attribute 'b %' real\n@attribute k {'no, 5%', yes}\n@data\n"


@pytest.mark.parametrize(
    "options", [{}, {"zero_based": False}, {"comment": "a: 1"}, {"query_id": np.arange(40)}], ids=list
)
def test_libsvm_as_scikit_learn_writes_it(tmp_path, monkeypatch, options):
    monkeypatch.setattr(formats, "CHUNK_BYTES", 500)
    random = np.random.default_rng(0)
    points = random.normal(size=(40, 3)).round(4) * (random.random((40, 3)) < 0.6)
    labels = random.choice([-1, 1], 40)
    dump_svmlight_file(points, labels, str(tmp_path / "a"), **options)
    table = read_table(tmp_path / "a")
    assert (names(table), roles(table)) == (["V1", "V2", "V3", "label"], "fffc")
    np.testing.assert_allclose(cells(table), np.column_stack([points, labels]))


def test_a_libsvm_target_with_fractions_is_no_class():
    assert roles(read_text("0.5 1:2.5 2:3\n1.25 2:4")) == "ffi"


def test_times_of_day_are_not_libsvm():
    assert cells(read_text("1.5 12:30\n2.5 9:05")) == [[1.5, "12:30"], [2.5, "9:05"]]


def test_a_broken_libsvm_line_is_named(tmp_path):
    with pytest.raises(UserError, match="Line 3 "):
        read_table(saved(tmp_path, "1 1:0.5\n\n2 1:0.25 2:"))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "rows",
    [
        "{0 1.5}\n% between\n{1 2, 2 yes}, {3}\n{ 0 ?,2 'no, 5%' } % it's last",
        "1.5,0,'no, 5%' % first, {2}\n0,2,yes,{0.5}%second\n?,0,'no, 5%', {2}\n",
        "1.5,0,'no, 5%'\n{1 2, 2 yes}, {3}\n{0 ?}",
    ],
    ids=["sparse", "dense", "mixed"],
)
def test_arff_with_omitted_labels_weights_and_comments(tmp_path, rows, line_end):
    table = read_table(saved(tmp_path, (ARFF + rows).replace("\n", line_end)))
    assert (names(table), roles(table)) == (["a", "b %", "k"], "ffc")
    assert cells(table) == [[1.5, 0, "no, 5%"], [0, 2, "yes"], [None, 0, "no, 5%"]]
    assert "weights were left out" in notes(table)


@pytest.mark.parametrize("row", ["{3 1}", "{0 1, 1", "{x 1}"])
def test_a_broken_sparse_row_is_named(row):
    with pytest.raises(UserError, match="Line 7 "):
        read_text(ARFF + "{0 1}\n" + row)
