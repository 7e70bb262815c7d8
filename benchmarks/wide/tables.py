"""Reading a table of many columns, and Suggest."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import flat_clusters
from benchmarks.measuring import verdict
from benchmarks.peers import Case, Contest


def _reading(read, points):
    import pandas as pd

    folder = TemporaryDirectory()  # It lasts as long as the call that names it.
    pd.DataFrame(points.round(5)).add_prefix("x").to_csv(Path(folder.name, "wide.csv"), index=False)
    return lambda: read(Path(folder.name, "wide.csv"))


def our_reading(points):
    from cluster_gui import read_table

    def read(path):
        table = read_table(path)
        return len(table), len(table.columns)

    return _reading(read, points)


def pandas_reading(points):
    from pandas import read_csv

    return _reading(lambda path: read_csv(path).shape, points)


def same_shape(ours, theirs):
    return f"{verdict(ours == theirs)} ({ours[0]} rows of {ours[1]})"


def our_suggestions(points):
    from cluster_gui import suggest

    return lambda: len(suggest(points))


PANDAS = Contest("pandas", our_reading, pandas_reading, same_shape)

CASES = [
    Case("Reading a CSV", 100, 20_000, PANDAS, {}, 0.5),
    Case("Suggest", 10_000, 100, Contest("none", our_suggestions), {}, 4.2, flat_clusters),
]
