"""Finding the data among the arrays of NumPy, SciPy, MATLAB and Octave."""

import numpy as np
import pytest
import scipy.io
import scipy.sparse

from cluster_gui import UserError, read_table
from cluster_gui.files.reading import read_text
from tests.files.reading.helpers import cells, names, notes, saved
from tests.files.reading.writers import OCTAVE

POINTS = np.array([[0, 0], [3, 8], [2.5, -2], [1, 0]])
LABELS = np.array([0, 1, 2, 1])
IMAGES = np.arange(24).reshape(4, 2, 3)


@pytest.fixture(params=["npz", "mat"])
def read(request, tmp_path):
    def read(**variables):
        path = tmp_path / f"a.{request.param}"
        if request.param == "npz":
            np.savez(path, **variables)
        else:
            scipy.io.savemat(path, variables, do_compression=True)
        return read_table(path)

    return read


@pytest.mark.parametrize(
    "other",
    [{"order": np.arange(50)}, {"Y": np.eye(3)[LABELS]}, {"train_idx": np.arange(60).reshape(6, 10)}],
    ids=str,
)
def test_larger_labels_and_indices_are_passed_over(read, other):
    table = read(**other, X=POINTS)
    assert cells(table) == POINTS.tolist()
    assert notes(table) == f"Read from the file: X. It also has: {next(iter(other))}."


def test_measurements_may_be_called_y(read):
    assert cells(read(A=np.eye(2), Y=POINTS)) == POINTS.tolist()


def test_vectors_of_one_length_are_columns(read):
    table = read(x=POINTS[:, 0], y=POINTS[:, 1], k=2)
    assert (names(table), cells(table)) == (["x", "y"], POINTS.tolist())


@pytest.mark.parametrize("labels", [LABELS, np.eye(3)[LABELS]])
@pytest.mark.parametrize("stack", [IMAGES, IMAGES[..., None], np.moveaxis(IMAGES, 0, -1)])
def test_a_stack_beside_its_labels_has_an_image_to_a_row(read, stack, labels):
    table = read(labels=labels, images=stack)
    assert cells(table) == IMAGES.reshape(4, 6).tolist()
    assert "stack of images" in notes(table)


def test_the_labels_of_a_picture_do_not_open_in_its_place(read):
    assert read(scene=np.ones((4, 5, 3)), scene_gt=np.ones((7, 6))).picture == (4, 5, 3)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "bsr", "dia"])
def test_scipy_sparse_files(tmp_path, layout):
    scipy.sparse.save_npz(tmp_path / "a.npz", scipy.sparse.coo_array(POINTS).asformat(layout))
    assert cells(read_table(tmp_path / "a.npz")) == POINTS.tolist()


@pytest.mark.parametrize(
    ("data", "name"),
    [
        ({"about": "words", "X": POINTS, "y": LABELS}, "data.X"),
        ({"train": {"X": scipy.sparse.csc_array(POINTS)}}, "data.train.X"),
        (np.array([LABELS, POINTS, "words"], object), "data{2}"),
        (np.array([(point,) for point in POINTS], [("at", object)]), "data.at"),
        (np.array([tuple(point) for point in POINTS], [("u", object), ("v", object)]), None),
        (POINTS.astype(object), "data"),
    ],
)
def test_numbers_inside_structs_and_cells(tmp_path, data, name):
    scipy.io.savemat(tmp_path / "a.mat", {"k": 3, "data": data})
    table = read_table(tmp_path / "a.mat")
    assert (cells(table), table.source.used.sheet) == (POINTS.tolist(), name)


def test_an_unknown_type_inside_a_struct_is_refused_before_scipy_crashes_on_it(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"s": {"X": np.ones((2, 2))}})
    content = (tmp_path / "a.mat").read_bytes().replace(b"\x09\0\0\0\x20", b"\xf0\0\0\0\x20")
    with pytest.raises(UserError, match="damaged"):
        read_table(saved(tmp_path, content, "a.mat"))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_octave_text_keeps_its_matrices_apart(line_end):
    text = OCTAVE.replace("\n", line_end)
    table = read_text(text)
    assert (cells(table), table.source.sheets) == ([[0, 0], [3, 8], [2.5, None]], ("y", "X", "S"))
    assert cells(read_text(text, sheet="y")) == [[1], [2], [1]]
    assert cells(read_text(text, sheet="S")) == [[0, 0], [7.5, 0]]
