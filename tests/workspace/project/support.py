"""Projects to test with, a deep comparison, and editing an archive."""

import io
import json
import zipfile
import zlib
from dataclasses import fields, is_dataclass

import numpy as np

from cluster_gui.algorithms import find_algorithm
from cluster_gui.analysis.profiles import profile
from cluster_gui.analysis.scores import score_result
from cluster_gui.core.text import Text
from cluster_gui.data.settings import Preparation
from cluster_gui.files.memory import as_table
from cluster_gui.workspace.clustering import cluster_document
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.project import Project
from tests.support import blobs


def project_of(name, points=None, scale="zscore", **values):
    points = blobs(30, seed=3)[0] if points is None else points
    table = as_table(points, classes=np.arange(len(points)) % 2)
    document = Document(table, Preparation(scale, row_order=1), find_algorithm(name)(**values))
    clustering = cluster_document(document)
    document = clustering.naming({0: "甲"} if clustering.result.cluster_count else {})
    return Project(document, clustering=clustering.renamed(document))


def plain(value):
    """Every field at every depth, so that one which the format lacks is noticed."""
    if is_dataclass(value):
        kept = [
            field.name
            for field in fields(value)
            if field.name not in ("lineage", "atlas", "chooser", "reason", "unfinished")
        ]
        return type(value).__name__, {name: plain(getattr(value, name)) for name in kept}
    match value:
        case Text():
            return value.template, plain(value.values)
        case np.ndarray():
            return value.dtype.kind, value.shape, plain(value.ravel().tolist())
        case dict():
            return {key: plain(each) for key, each in value.items()}
        case list() | tuple():
            return list(map(plain, value))
    return "nan" if value != value else value


def use(clustering):
    """What the window does with a result at once, or at a click."""
    result, count = clustering.result, len(clustering.slots)
    assert len(profile(result).sizes) == count and score_result(result)
    for point in (0, len(result.data) - 1):
        assert str(result.explain(point))
    assert result.place(result.data.points).max() < count
    assert cluster_document(clustering.document, clustering).result.unfinished is result.unfinished


def unpack(path):
    """JSON and arrays as values, by other readers than the project's own."""
    with zipfile.ZipFile(path) as archive:
        raw = {name: archive.read(name) for name in archive.namelist()}
    return {
        name: json.loads(data)
        if name.endswith(".json")
        else np.load(io.BytesIO(data))
        if name.endswith(".npy")
        else data
        for name, data in raw.items()
    }


def pack(members, path, *, seal=True):
    """With `seal`, the checksums are made to fit, as another program that writes the format would do."""

    def encoded(value):
        if isinstance(value, np.ndarray):
            np.save(stream := io.BytesIO(), value)
            return stream.getvalue()
        return value if isinstance(value, bytes) else json.dumps(value).encode()

    raw = {name: encoded(value) for name, value in members.items()}
    if seal:
        checksums = {name: zlib.crc32(data) for name, data in raw.items() if name != "project.json"}
        raw["project.json"] = encoded(members["project.json"] | {"checksums": checksums})
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in raw.items():
            archive.writestr(name, data)
    return path
