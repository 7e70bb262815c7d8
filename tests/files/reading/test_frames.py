"""SPSS, Stata and Parquet."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from cluster_gui import UserError, read_table
from cluster_gui.core.errors import Cancelled
from cluster_gui.core.progress import Monitor, monitored
from cluster_gui.core.table import ReadOptions
from cluster_gui.files.reading import AmbiguousTable, preview
from tests.files.reading.helpers import cells, names, notes, roles, saved
from tests.files.reading.writers import packed, sav

FRAME = pd.DataFrame({"城市": ["北京", "Oslo", "Rome", "Lima"], "x": [0, 3, 2.5, 1], "y": [0, 8, None, 0.5]})
CELLS = [["北京", 0, 0], ["Oslo", 3, 8], ["Rome", 2.5, None], ["Lima", 1, 0.5]]
WRITERS = {
    "sav": sav,
    "zsav": lambda frame: sav(frame, compress=True),
    "dta": lambda frame: packed(lambda file: frame.to_stata(file, version=118, write_index=False)),
    "parquet": pd.DataFrame.to_parquet,
}
each_format = pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)


@each_format
def test_a_file_under_any_name(tmp_path, write):
    table = read_table(saved(tmp_path, write(FRAME)))
    assert (names(table), roles(table), cells(table)) == (["城市", "x", "y"], "nff", CELLS)


@each_format
def test_dates_are_no_features(tmp_path, write):
    table = read_table(saved(tmp_path, write(FRAME.assign(seen=pd.date_range("2020-01-02", periods=4)))))
    assert roles(table).count("f") == 2
    assert table.find("seen").cell(0).startswith("2020-01-02")


@each_format
def test_a_preview_reads_only_the_head_and_a_cut_file_is_refused(tmp_path, write):
    content = write(pd.DataFrame({"x": np.sqrt(np.arange(1000))}))
    assert len(preview(saved(tmp_path, content), ReadOptions()).table) == 200
    with pytest.raises(UserError, match="truncated"):
        read_table(saved(tmp_path, content[: len(content) // 2]))


@each_format
def test_reading_can_be_cancelled(tmp_path, write):
    path = saved(tmp_path, write(FRAME))
    with pytest.raises(Cancelled), monitored(Monitor(cancelled=True)):
        read_table(path)


def test_spss_codes_scales_and_user_missing_values(tmp_path):
    frame = FRAME.assign(
        sex=[1, 2, 2, 1], q1=[1, 3, 2, 9], q2=[3, 3, 1, 2], size=[1, 2, 1, 1], age=[20, 31, 45, 99]
    )
    agreement = {1: "no", 2: "perhaps", 3: "yes", 9: "refused"}
    labels = {"sex": {1: "男", 2: "女"}, "q1": agreement, "q2": agreement, "size": {1: "S", 2: "L"}}
    content = sav(
        frame,
        variable_value_labels=labels | {"age": {99: "unknown"}},
        variable_measure={"size": "ordinal"},
        missing_ranges={"q1": [9], "age": [{"lo": 98, "hi": 99}]},
    )
    table = read_table(saved(tmp_path, content))
    assert [row[3:] for row in cells(table)[2:]] == [["女", 2, 1, 1, 45], ["男", None, 2, 1, None]]
    assert notes(table) == "Codes were read as their labels in: sex."


@pytest.mark.parametrize("name", ["dta", "parquet"])
def test_categories_keep_their_labels(tmp_path, name):
    table = read_table(saved(tmp_path, WRITERS[name](FRAME.assign(species=pd.Categorical(list("abab"))))))
    assert (roles(table), [row[3] for row in cells(table)]) == ("nffc", list("abab"))


def test_long_spss_texts(tmp_path):
    frame = pd.DataFrame({"a": ["é" * 300, "b"], "b": ["c" * 9, "d"], "c": ["e" * 16, "f"], "x": [1.5, 2]})
    content = sav(frame, variable_value_labels={"x": {2: "seven b"}, "b": {"d": "eight by"}})
    assert cells(read_table(saved(tmp_path, content))) == frame.to_numpy().tolist()


def test_an_old_stata_file_takes_an_encoding(tmp_path):
    frame = pd.DataFrame({"city": ["????", "Oslo"], "x": [1.5, 2]})
    content = packed(lambda file: frame.to_stata(file, write_index=False))
    path = saved(tmp_path, content.replace(b"????", "北京".encode("gbk")))
    assert read_table(path).source.used.encoding == "cp1252"
    assert cells(read_table(path, encoding="gbk")) == [["北京", 1.5], ["Oslo", 2]]


def test_an_spss_file_that_misstates_its_encoding_asks_for_it(tmp_path):
    content = sav(pd.DataFrame({"city": ["????", "Oslo"], "x": [1.5, 2]}))
    path = saved(tmp_path, content.replace(b"????", "北京".encode("gbk")))
    with pytest.raises(AmbiguousTable, match="encoding utf-8"):
        read_table(path)
    assert cells(read_table(path, encoding="gb18030")) == [["北京", 1.5], ["Oslo", 2]]


@pytest.mark.parametrize(
    ("near", "offset"), [(b"Y       ", -18), (b"Y       ", -20), (b"\4\0\0\0\1\0\0\0\2", 8)]
)
def test_a_wrong_spss_dictionary_is_refused_before_the_library_crashes_on_it(tmp_path, near, offset):
    options = {"missing_ranges": {"x": [9]}, "variable_value_labels": {"x": {9: "not known"}}}
    content = bytearray(sav(FRAME, column_labels=["a label", None, "y"], **options))
    assert cells(read_table(saved(tmp_path, bytes(content)))) == CELLS
    content[content.index(near) + offset] = 52
    with pytest.raises(UserError, match="damaged"):
        read_table(saved(tmp_path, bytes(content)))


def test_a_parquet_index_is_never_a_feature(tmp_path):
    def read(frame):
        return read_table(saved(tmp_path, frame.to_parquet()))

    assert cells(read(FRAME.set_index("城市"))) == CELLS
    assert names(read(FRAME.iloc[[3, 0, 1]])) == ["城市", "x", "y"]
    table = read(FRAME.assign(member=[7, 2, 9, 4]).set_index("member"))
    assert (names(table)[0], roles(table).count("f")) == ("member", 2)


def test_parquet_lists_structs_decimals_and_infinities(tmp_path):
    frame = pd.DataFrame(
        {
            "at": [[1, 2], None],
            "size": [{"w": 3.5}, {"w": np.inf}],
            "price": [Decimal("1.25"), None],
            "count": pd.array([None, 4], "Int64"),
            "day": [datetime.date(2020, 1, 2)] * 2,
        }
    )
    table = read_table(saved(tmp_path, frame.to_parquet()))
    assert names(table) == ["at.1", "at.2", "size.w", "price", "count", "day"]
    assert cells(table) == [[1, 2, 3.5, 1.25, None, "2020-01-02"], [None, None, None, None, 4, "2020-01-02"]]


def test_a_header_may_start_like_parquet(tmp_path):
    assert names(read_table(saved(tmp_path, "PAR1,PAR2\n1.5,2\n"))) == ["PAR1", "PAR2"]
