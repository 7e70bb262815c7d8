"""Data to try things on: examples, which open with their settings, and generated shapes."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cluster_gui.algorithms import find_algorithm
from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.parameters import Choice, Purpose
from cluster_gui.core.resources import RESOURCES
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.core.text import Text, tr
from cluster_gui.data.settings import Preparation
from cluster_gui.files.memory import as_table
from cluster_gui.files.reading import read_table
from cluster_gui.files.reading.pictures import picture_table
from cluster_gui.workspace.course_tables import lettered_points, tea_similarities, yearly_harvests
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.made_tables import city_distances, daily_loads, fishing_boats
from cluster_gui.workspace.survey import commuting_survey

_SAMPLES = RESOURCES / "samples"
_COURSE = Text("A classic example of pattern recognition courses.")
_TEXTBOOK_SETS: dict[str, tuple[Text, list[Text | str], Text]] = {
    "ten points": (Text("Ten points"), ["x", "y"], _COURSE),
    "twenty points": (Text("Twenty points"), ["x", "y"], _COURSE),
    "eight points": (Text("Eight points"), ["x", "y"], _COURSE),
    "twenty numbers": (Text("Twenty numbers"), ["x"], _COURSE),
    "twelve points": (Text("Twelve points"), ["x", "y"], Text("Made up, to be worked by hand.")),
    "watermelon": (
        Text("Watermelon 4.0"),
        [Text("density"), Text("sugar"), Text("class")],
        Text("From Zhou Zhihua, Machine Learning (2016), chapter 9."),
    ),
}
_TWELVE_POINTS = list(
    zip([1, 8, 2, 9, 3, 7, 2, 9, 1, 8, 4, 11], [1, 7, 3, 9, 2, 8, 2, 7, 3, 8, 4, 6], strict=True)
)
_Group = tuple[tuple[float, float], float, int]  # A center, a standard deviation and a size.
_UNEQUAL_SIZES: list[_Group] = [((0, 0), 1.5, 400), ((6.5, 1.5), 0.3, 20), ((6.5, -1.5), 0.3, 20)]
_OUTLIERS: list[_Group] = [((0, 0), 0.5, 40), ((0, 4), 0.5, 40), ((22, 2), 1.0, 3)]
_THREE_GROUPS: list[_Group] = [((0, 0), 0.6, 30), ((10, 2.5), 0.6, 30), ((10, -2.5), 0.6, 30)]


@dataclass(frozen=True)
class Example:
    name: Text
    load: Callable[[], Document]


def example_groups() -> dict[Text, list[Example]]:
    cases = json.loads((_SAMPLES / "textbook.json").read_text("utf-8"))
    iris = Text("Measured by Edgar Anderson, and published by R. A. Fisher (1936).")
    wine = Text("By M. Forina and colleagues, from the UCI Machine Learning Repository (CC BY 4.0).")
    return {
        Text("Textbook examples"): [_textbook(case) for case in [*cases, *_further_cases(cases)]],
        Text("Real data"): [
            _real(Text("Iris"), "iris.csv", iris, "none", "kmeans"),
            _real(Text("Wine"), "wine.csv", wine, "zscore", "agglomerative"),
        ],
        Text("Other kinds of data"): [
            _made(Text("Distance matrix: ten cities"), city_distances, "agglomerative", k=4),
            _made(Text("Places: boats across 180°"), fishing_boats, "dbscan", eps=20),
            _made(Text("Curves: a day of electricity use"), daily_loads, "kmeans", k=3),
            Example(Text("A survey: numbers and categories"), _survey),
        ],
        Text("Where methods win and fail"): [
            _shape(Text("Blobs: k-means wins"), "blobs", 600, "kmeans", k=4),
            _drawn(Text("Unequal sizes: k-means fails"), _UNEQUAL_SIZES, k=3),
            _drawn(Text("Outliers: k-means fails"), _OUTLIERS, k=2),
            _drawn(Text("A bad start: k-means fails"), _THREE_GROUPS, centers=[[0, -0.5], [0, 0.5], [10, 0]]),
            _shape(Text("Moons: k-means fails"), "moons", 600, "kmeans", k=2),
            _shape(Text("Moons: DBSCAN wins"), "moons", 600, "dbscan", eps=0.45),
            _shape(Text("Rings: Ward linkage fails"), "rings", 600, "agglomerative", k=2),
            _shape(Text("Rings: single linkage wins"), "rings", 600, "agglomerative", k=2, linkage="single"),
            _shape(Text("Spirals: a threshold fails"), "spirals", 900, "max_min"),
            _shape(Text("Spirals: spectral clustering wins"), "spirals", 900, "spectral", k=2),
            _shape(Text("Moons: Leiden needs no k"), "moons", 600, "leiden"),
            _shape(Text("Streaks: k-means fails"), "streaks", 600, "kmeans", k=3),
            _shape(Text("Streaks: a Gaussian mixture wins"), "streaks", 600, "gaussian_mixture", k=3),
            _shape(Text("Noise: k-means finds clusters anyway"), "noise", 600, "kmeans", k=4),
        ],
        Text("More of the syllabus"): [
            _made(
                Text("k-means from named rows, by city blocks"),
                lettered_points,
                "kmeans",
                centers="A;B;D",
                metric="manhattan",
            ),
            _made(
                Text("Classic PAM: the table of swaps"),
                lettered_points,
                "kmedoids",
                centers="A;B;D",
                metric="manhattan",
            ),
            _made(Text("Fuzzy equivalence: six teas"), tea_similarities, "fuzzy_closure", level=0.7),
            _made(Text("Ordered samples: twelve harvests"), yearly_harvests, "ordered", k=3),
            _made(
                Text("BIRCH: a tree of nine points"),
                lettered_points,
                "birch",
                threshold=0.9,
                branching=3,
                k=3,
            ),
            _made(
                Text("Affinity propagation: nine points vote"),
                lettered_points,
                "affinity_propagation",
                damping=0.5,
            ),
            _shape(Text("OPTICS: two moons, two valleys"), "moons", 200, "optics", eps=0.7),
            _shape(Text("Mean shift: paths uphill"), "blobs", 150, "mean_shift"),
            _shape(Text("Self-organizing map: a net unfolds"), "blobs", 400, "som", k=4),
        ],
        Text("Pictures"): [Example(Text("A landscape in five colors"), _landscape)],
        Text("Large data"): [_shape(Text("A million points"), "blobs", 1_000_000, "kmeans", groups=12, k=12)],
    }


def _further_cases(cases: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """For the methods of which no book's answer is at hand."""
    points = {case["name"].split(",")[0]: case["points"] for case in cases} | {
        "twelve points": _TWELVE_POINTS
    }
    return [
        {"name": name, "points": points[name], "algorithm": algorithm, "parameters": parameters}
        for name, algorithm, parameters in [
            ("ten points", "one_pass", {"threshold": 3}),
            ("twelve points", "density_peaks", {"k": 2}),
            ("twelve points", "cure", {"k": 2, "representatives": 3}),
            ("twelve points", "bfr", {"k": 2, "chunk_size": 4}),
        ]
    ]


def _landscape() -> Document:
    """Sky, sun, two hills and a lake, with shading and grain."""
    down, across = np.mgrid[0:1:240j, 0:1.5:360j]
    scene = np.select(
        [
            np.hypot((across - 0.5) / 0.42, (down - 0.84) / 0.09) < 1,
            down > 0.66 + 0.05 * np.sin(5 * across + 1),
            down > 0.3 + 0.45 * np.abs(across - 0.45) + 0.02 * np.sin(23 * across),
            np.hypot(across - 1.15, down - 0.22) < 0.11,
        ],
        [0, 1, 2, 3],
        4,
    )
    colors = np.array([[30, 95, 175], [85, 150, 60], [125, 100, 90], [255, 200, 60], [165, 205, 240]])
    pixels = (
        colors[scene] + 36 * (down[:, :, None] - 0.5) + np.random.default_rng(0).normal(0, 7, (240, 360, 3))
    )
    table = replace(picture_table(pixels.clip(0, 255).round()), title=tr("Landscape"))
    return Document(table, algorithm=find_algorithm("kmeans")().with_values(k=5))


def _textbook(case: dict[str, Any]) -> Example:
    title, column_names, credit = _TEXTBOOK_SETS[case["name"].split(",")[0]]
    algorithm = find_algorithm(case["algorithm"])(**case["parameters"])
    if case["name"].endswith("one round"):  # The book prints the first round; the replay goes on from it.
        algorithm = algorithm.with_values(max_iter=type(algorithm)().values()["max_iter"])
    method = algorithm.about.name
    for name, parameter in algorithm.parameters().items():
        if isinstance(parameter, Choice) and parameter.purpose is Purpose.VARIANT:
            method = Text(
                "{name}, {variant}", name=method, variant=parameter.options[getattr(algorithm, name)]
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
        columns = (
            replace(each, name=tr("class")) if each.role is Role.CLASS else each for each in table.columns
        )
        table = replace(table, columns=tuple(columns))
        return Document(table, Preparation(scale), find_algorithm(algorithm)().with_values(k=3))

    return Example(name, load)


def _made(name: Text, make: Callable[[], Table], algorithm: str, **values: Any) -> Example:
    return Example(name, lambda: Document(make(), algorithm=find_algorithm(algorithm)(**values)))


def _drawn(name: Text, groups: list[_Group], **values: Any) -> Example:
    """k-means on round groups of these places, spreads and sizes."""

    def load() -> Document:
        random = np.random.default_rng(0)
        points = np.vstack([random.normal(center, spread, (size, 2)) for center, spread, size in groups])
        classes = np.repeat(np.arange(len(groups)), [size for _, _, size in groups])
        return Document(_plane_table(points, classes, name), algorithm=find_algorithm("kmeans")(**values))

    return Example(name, load)


def _survey() -> Document:
    return Document(commuting_survey(), Preparation("auto"), find_algorithm("kprototypes")().with_values(k=3))


def _shape(
    name: Text, shape: str, rows: int, algorithm: str, groups: int | None = None, **values: Any
) -> Example:
    return Example(
        name, lambda: Document(generate(shape, rows, groups), algorithm=find_algorithm(algorithm)(**values))
    )


Random = np.random.Generator


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blobs(classes: Ints, groups: int, random: Random) -> Floats:
    """Centers on a sunflower spiral, which keeps any number of them apart."""
    places = np.arange(groups) + 0.5
    centers = _polar(5 * np.sqrt(places / groups), places * 2.39996 + random.uniform(0, 2 * np.pi))
    return centers[classes] + random.normal(0, 0.9 / np.sqrt(groups), (len(classes), 2))


def _moons(classes: Ints, groups: int, random: Random) -> Floats:
    arcs = _polar(3.0, random.uniform(0, np.pi, len(classes)))
    flipped = classes % 2
    return np.column_stack([arcs[:, 0] + 3.5 * classes, np.where(flipped, 1.2 - arcs[:, 1], arcs[:, 1])])


def _rings(classes: Ints, groups: int, random: Random) -> Floats:
    return _polar(5 * (classes + 0.7) / groups, random.uniform(0, 2 * np.pi, len(classes)))


def _spirals(classes: Ints, groups: int, random: Random) -> Floats:
    along = np.sqrt(random.uniform(0.04, 1, len(classes)))
    return _polar(5 * along, 2 * np.pi * (along + classes / groups))


def _streaks(classes: Ints, groups: int, random: Random) -> Floats:
    along, across = random.normal(0, 2.0, len(classes)), 1.6 * classes
    return np.column_stack([along + across, 0.6 * along - 0.5 * across])


def _noise(classes: Ints, groups: int, random: Random) -> Floats:
    return random.uniform(-5, 5, (len(classes), 2))


@dataclass(frozen=True)
class PointShape:
    name: Text
    outline: Callable[[Ints, int, Random], Floats]
    groups: int  # The usual number; 0 if the shape has no classes.


SHAPES = {
    "blobs": PointShape(Text("Blobs"), _blobs, 4),
    "moons": PointShape(Text("Moons"), _moons, 2),
    "rings": PointShape(Text("Rings"), _rings, 2),
    "spirals": PointShape(Text("Spirals"), _spirals, 2),
    "streaks": PointShape(Text("Streaks"), _streaks, 3),
    "noise": PointShape(Text("Noise"), _noise, 0),
}


def generate(
    shape_id: str, rows: int, groups: int | None = None, jitter: float = 0.15, seed: int = 0
) -> Table:
    shape, random = SHAPES[shape_id], np.random.default_rng(seed)
    groups = groups or shape.groups or 1
    classes = random.permutation(rows) % groups
    points = shape.outline(classes, groups, random) + random.normal(0, jitter, (rows, 2))
    return _plane_table(points, classes if shape.groups else None, shape.name)


def _plane_table(points: Floats, classes: Ints | None, title: Text) -> Table:
    columns = [Column(name, Role.FEATURE, points[:, axis].round(5)) for axis, name in enumerate("xy")]
    if classes is not None:
        columns.append(Column(tr("class"), Role.CLASS, as_floats(classes + 1)))
    return Table(tuple(columns), str(title))
