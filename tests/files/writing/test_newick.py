import ast
import re

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import squareform

from cluster_gui import UserError, cluster
from cluster_gui.files.memory import as_table
from cluster_gui.files.reading import read_text
from cluster_gui.summary.tables import save_newick
from tests.support import blobs


@pytest.fixture
def newick(tmp_path):
    def written(table, algorithm="agglomerative", **settings):
        result = cluster(table, algorithm, **settings)
        save_newick(result, tmp_path / "tree.nwk")
        return result, (tmp_path / "tree.nwk").read_text("utf-8")

    return written


def test_names_are_quoted_and_rows_left_out_are_skipped(newick):
    table = read_text("name,x\nO'Neil,0\ngone,NA\na_b (北京),1\nc,5")
    assert newick(table, linkage="single")[1] == "(c:4.0,('O''Neil':1.0,'a_b (北京)':1.0):3.0);\n"


def test_paths_are_twice_the_cophenetic_distances(newick):
    result, text = newick(as_table(blobs(25)[0]), linkage="average", row_order=3)
    nested = ast.literal_eval(re.sub(r"x(\d+)", r"\1", text.strip(";\n")).replace(":", ","))
    paths = np.zeros((26, 26))

    def depths(node):
        if isinstance(node, int):
            return {node: 0.0}
        left, right = (
            {leaf: depth + node[at + 1] for leaf, depth in depths(node[at]).items()} for at in (0, 2)
        )
        for one in left:
            for other in right:
                paths[one, other] = paths[other, one] = left[one] + right[other]
        return left | right

    depths(nested)
    np.testing.assert_allclose(
        paths[np.ix_(result.rows + 1, result.rows + 1)], 2 * squareform(cophenet(result.tree))
    )


def test_a_long_chain_and_a_single_leaf(newick):
    assert newick(as_table(np.arange(3000.0) ** 2), linkage="single", k=2)[1].count("(") == 2999
    assert newick(as_table([[1.0]]))[1] == "x1;\n"


def test_a_method_without_a_tree_is_refused(newick):
    with pytest.raises(UserError, match="no tree"):
        newick(as_table(blobs(20)[0]), "kmeans", k=2)
