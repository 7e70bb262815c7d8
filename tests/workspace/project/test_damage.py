import copy
import zipfile
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from cluster_gui import UserError
from cluster_gui.algorithms import algorithm_ids
from cluster_gui.workspace.clustering import cluster_document
from cluster_gui.workspace.project import load_project, save_project
from tests.workspace.project.support import pack, plain, project_of, unpack, use

ODD_VALUES = [
    None,
    -1,
    0,
    2,
    10**400,
    1e308,
    float("nan"),
    "inf",
    "",
    "{x}",
    True,
    [],
    [[]],
    {},
    "arrays/0.npy",
    "arrays/1.npy",
    "../x",
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.cgproj"


def members_of(name, path, **values):
    save_project(project_of(name, **values), path)
    return unpack(path)


def test_a_newer_version_is_named_as_such(path):
    members = members_of("kmeans", path)
    members["project.json"] = {"format": members["project.json"]["format"], "version": 3}
    with pytest.raises(UserError, match="newer version"):
        load_project(pack(members, path, seal=False))


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("current/algorithm/id", "added_later"),
        ("current/algorithm/parameters/added_later", 1),
        ("current/algorithm/parameters/init", "added_later"),
        ("current/preparation/added_later", {"income": "log"}),
        ("current/preparation/scale", "added_later"),
        ("tables/0/columns/0/role", "added_later"),
    ],
)
def test_a_setting_that_is_unknown_asks_for_a_newer_version(path, place, value):
    members = members_of("kmeans", path)
    *parents, key = place.split("/")
    holder = members["contents.json"]
    for parent in parents:
        holder = holder[int(parent) if parent.isdecimal() else parent]
    holder[key] = value
    with pytest.raises(UserError, match="newer version"):
        load_project(pack(members, path))


@pytest.mark.parametrize("content", [b"", b"x,y\n1,2\n", b"PK\x05\x06" + bytes(18)])
def test_another_kind_of_file_is_refused(path, content):
    path.write_bytes(content)
    with pytest.raises(UserError, match="not a project"):
        load_project(path)


def test_settings_edited_by_hand_cannot_pass_for_those_of_the_result(path):
    members = members_of("kmeans", path, k=3)
    members["contents.json"]["current"]["algorithm"]["parameters"]["k"] = 2
    with pytest.raises(UserError, match=r"changed by another program \(at contents.json\)"):
        load_project(pack(members, path, seal=False))


def test_cut_or_flipped_bytes_give_a_message_or_the_same_project(path):
    project, random = project_of("agglomerative"), np.random.default_rng(0)
    save_project(project, path)
    whole = np.frombuffer(path.read_bytes(), np.uint8)
    for attempt in range(400):
        damaged = whole[: random.integers(len(whole))] if attempt % 8 == 0 else whole.copy()
        damaged = damaged.copy()
        damaged[random.integers(len(damaged) or 1, size=min(len(damaged), 2))] ^= np.uint8(
            random.integers(1, 256)
        )
        path.write_bytes(damaged.tobytes())
        with suppress(UserError):
            assert plain(load_project(path)) == plain(project)


@pytest.mark.parametrize(
    "content",
    [
        np.array([{}], object),
        np.zeros(30, np.float32),
        b"\x93NUMPY\x01\x00\x46\x00{'descr':'<f8','fortran_order':False,'shape':(1000000000000,)}".ljust(80),
    ],
    ids=["pickled", "narrow", "vast"],
)
def test_only_plain_arrays_of_their_declared_size_are_read(path, content):
    members = members_of("kmeans", path) | {"arrays/0.npy": content}
    with pytest.raises(UserError, match=r"arrays/0\.npy"):
        load_project(pack(members, path))


def test_a_small_file_that_would_fill_the_memory_is_refused(path, monkeypatch):
    pack(members_of("kmeans", path) | {"arrays/99.npy": np.zeros(3_000_000)}, path)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=20_000_000))
    assert path.stat().st_size < 100_000 and zipfile.is_zipfile(path)
    with pytest.raises(UserError, match="memory"):
        load_project(path)


def test_endless_nesting_is_refused(path):
    with pytest.raises(UserError, match="damaged"):
        load_project(pack(members_of("kmeans", path) | {"contents.json": b"[" * 100_000}, path))


@pytest.mark.parametrize(
    ("name", "key", "place", "value"),
    [
        ("kmeans", "labels", 0, 30),
        ("kmeans", "labels", 0, -1),
        ("agglomerative", "tree", (0, 0), 58),
        ("agglomerative", "tree", (5, 3), 99),
        ("density_peaks", "peaks", 0, 30),
        ("density_peaks", "parent", slice(None), 3),
        ("density_peaks", "by_density", slice(2), 3),
        ("cure", "owners", slice(None), 0),
    ],
)
def test_a_result_that_cannot_be_right_is_dropped_and_the_data_kept(path, name, key, place, value):
    members = members_of(name, path, k=3)
    run = members["contents.json"]["current"]
    outcome = run["result"]["outcome"]
    members[(outcome | outcome["details"])[key]][place] = value
    project = load_project(pack(members, path))
    assert (project.clustering, project.lost_results, len(project.document.table)) == (None, 1, 30)
    assert cluster_document(project.document).name(0) == "甲"


def damage_json(value, random):
    holders, pending = [], [value]
    while pending:
        holder = pending.pop()
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            holders.append((holder, key))
            if isinstance(holder[key], dict | list):
                pending.append(holder[key])
    holder, key = holders[random.integers(len(holders))]
    holder[key] = ODD_VALUES[random.integers(len(ODD_VALUES))]


def damage_array(values, random):
    if random.random() < 0.4 or not values.size:
        return [values[1:], values[:0], values[..., 1:], values[None], values.astype(float), values != 0][
            random.integers(6)
        ].copy()
    values.flat[random.integers(values.size)] = random.choice([-3, -1, 0, 1, 29, 30, 59, 2**40])
    return values


@pytest.mark.parametrize("name", algorithm_ids())
def test_whatever_loads_despite_fitting_checksums_is_safe_to_use(path, name):
    whole, random = members_of(name, path), np.random.default_rng(list(name.encode()))
    arrays = [member for member in whole if member.endswith(".npy")]
    for attempt in range(24):
        members = copy.deepcopy(whole)
        if attempt % 2:
            member = random.choice(arrays)
            members[member] = damage_array(members[member], random)
        else:
            damage_json(members["contents.json"] if attempt % 10 else members["project.json"]["view"], random)
        with suppress(UserError):
            project = load_project(pack(members, path))
            assert all(isinstance(str(note), str) for note in project.document.table.notes)
            if project.clustering:
                use(project.clustering)
