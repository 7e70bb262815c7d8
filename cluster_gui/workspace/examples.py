"""The Examples menu: data that opens with its algorithm and parameters set."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from cluster_gui.algorithms import find_algorithm
from cluster_gui.core.parameters import Choice
from cluster_gui.core.resources import RESOURCES
from cluster_gui.core.text import Text
from cluster_gui.data.settings import Preparation
from cluster_gui.files.memory import as_table
from cluster_gui.files.reading import read_table
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.shapes import generate

_SAMPLES = RESOURCES / "samples"
_COURSE = Text("A classic example of pattern recognition courses.")
_TEXTBOOK_SETS: dict[str, tuple[Text, list[Text | str], Text]] = {
    "ten points": (Text("Ten points"), ["x", "y"], _COURSE),
    "twenty points": (Text("Twenty points"), ["x", "y"], _COURSE),
    "eight points": (Text("Eight points"), ["x", "y"], _COURSE),
    "twenty numbers": (Text("Twenty numbers"), ["x"], _COURSE),
    "watermelon": (
        Text("Watermelon 4.0"),
        [Text("density"), Text("sugar")],
        Text("From Zhou Zhihua, Machine Learning (2016), chapter 9."),
    ),
}


@dataclass(frozen=True)
class Example:
    name: Text
    load: Callable[[], Document]


def example_groups() -> dict[Text, list[Example]]:
    cases = json.loads((_SAMPLES / "textbook.json").read_text("utf-8"))
    iris = Text("Measured by Edgar Anderson, and published by R. A. Fisher (1936).")
    wine = Text("By M. Forina and colleagues, from the UCI Machine Learning Repository (CC BY 4.0).")
    return {
        Text("Textbook examples"): [_textbook(case) for case in cases],
        Text("Real data"): [
            _real(Text("Iris"), "iris.csv", iris, "none", "kmeans"),
            _real(Text("Wine"), "wine.csv", wine, "zscore", "agglomerative"),
        ],
        Text("Where methods win and fail"): [
            _shape(Text("Blobs: k-means wins"), "blobs", 600, "kmeans", k=4),
            _shape(Text("Moons: k-means fails"), "moons", 600, "kmeans", k=2),
            _shape(Text("Moons: DBSCAN wins"), "moons", 600, "dbscan", eps=0.45),
            _shape(Text("Rings: Ward linkage fails"), "rings", 600, "agglomerative", k=2),
            _shape(Text("Rings: single linkage wins"), "rings", 600, "agglomerative", k=2, linkage="single"),
            _shape(Text("Spirals: a threshold fails"), "spirals", 900, "max_min"),
            _shape(Text("Spirals: spectral clustering wins"), "spirals", 900, "spectral", k=2),
            _shape(Text("Streaks: k-means fails"), "streaks", 600, "kmeans", k=3),
            _shape(Text("Streaks: a Gaussian mixture wins"), "streaks", 600, "gaussian_mixture", k=3),
            _shape(Text("Noise: k-means finds clusters anyway"), "noise", 600, "kmeans", k=4),
        ],
        Text("Large data"): [_shape(Text("A million points"), "blobs", 1_000_000, "kmeans", groups=12, k=12)],
    }


def _textbook(case: dict[str, Any]) -> Example:
    title, column_names, credit = _TEXTBOOK_SETS[case["name"].split(",")[0]]
    algorithm = find_algorithm(case["algorithm"])(**case["parameters"])
    method = algorithm.about.name
    if isinstance(linkage := algorithm.parameters().get("linkage"), Choice):
        method = Text(
            "{name}, {variant}", name=method, variant=linkage.options[case["parameters"]["linkage"]]
        )

    def load() -> Document:
        table = as_table(case["points"], classes=case.get("classes"))
        named = [
            replace(column, name=str(name)) for column, name in zip(table.columns, column_names, strict=False)
        ]
        table = replace(
            table, columns=(*named, *table.columns[len(named) :]), title=str(title), notes=(credit,)
        )
        return Document(table, algorithm=algorithm)

    return Example(Text("{data}: {method}", data=title, method=method), load)


def _real(name: Text, file: str, credit: Text, scale: str, algorithm: str) -> Example:
    def load() -> Document:
        table = replace(read_table(_SAMPLES / file), title=str(name), notes=(credit,), source=None)
        return Document(table, Preparation(scale), find_algorithm(algorithm)().with_values(k=3))

    return Example(name, load)


def _shape(
    name: Text, shape: str, rows: int, algorithm: str, groups: int | None = None, **values: Any
) -> Example:
    return Example(
        name, lambda: Document(generate(shape, rows, groups), algorithm=find_algorithm(algorithm)(**values))
    )
