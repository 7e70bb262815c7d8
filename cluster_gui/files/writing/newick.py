"""Trees in the Newick notation that phylogenetics programs read."""

import re
from collections.abc import Callable
from pathlib import Path

from cluster_gui.core.arrays import Floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.files.saving import replacing

NEWICK_SUFFIXES = (".nwk", ".newick", ".tre")
_PLAIN = re.compile(r"[A-Za-z0-9.-]+")  # An underscore outside quotes would be read as a blank.
_CHECKED_LEAVES = 5000


def write_newick(tree: Floats, leaf_name: Callable[[int], str], path: Path) -> None:
    """A branch is as long as its two ends differ in height, so the root is at its height above every leaf."""
    count, written = len(tree) + 1, 0
    # Nodes, and the text between them. A chain of a million merges is too deep for recursion.
    pending: list[int | str] = [";\n", 2 * count - 2]
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", errors="replace") as file:
        while pending:
            node = pending.pop()
            if isinstance(node, str):
                file.write(node)
            elif node < count:
                file.write(_label(leaf_name(node)))
                written += 1
                if written % _CHECKED_LEAVES == 0:
                    checkpoint(written / count)
            else:
                left, right, height, _ = tree[node - count].tolist()
                for child, after in ((int(right), ")"), (int(left), ",")):
                    below = 0.0 if child < count else tree.item(child - count, 2)
                    pending += [f":{height - below!r}{after}", child]
                file.write("(")


def _label(name: str) -> str:
    return name if _PLAIN.fullmatch(name) else "'" + " ".join(name.splitlines()).replace("'", "''") + "'"
