import numpy as np
import pytest

from cluster_gui.files.reading import read_text
from tests.files.reading.helpers import notes, roles

ROWS = 60
_random = np.random.default_rng(0)
COLUMNS = {
    "measure": _random.normal(size=ROWS).round(3),
    "whole": _random.integers(0, 500, ROWS),
    "rating": _random.integers(1, 6, ROWS),
    "count": np.arange(1, ROWS + 1),
    "age": np.arange(18, ROWS + 18),
    "serial": _random.permutation(1000)[:ROWS],
    "sorted": np.repeat([1, 2, 3], ROWS // 3),
    "label": _random.integers(0, 3, ROWS),
    "cylinders": _random.choice([4, 6, 8], ROWS),
    "name": [f"n{row}" for row in range(ROWS)],
    "word": _random.choice(["red", "blue"], ROWS),
    "rare": [5.5] + [""] * (ROWS - 1),
}


@pytest.mark.parametrize(
    ("header", "contents", "expected"),
    [
        ("", "measure measure label", "ffc"),
        ("", "whole whole sorted", "ffc"),
        ("", "sorted measure measure", "cff"),
        ("", "measure measure word", "ffc"),
        ("", "count measure measure", "iff"),
        ("", "name measure", "nf"),
        ("", "measure label", "ff"),
        ("", "rating rating rating", "fff"),
        ("", "measure measure cylinders", "fff"),
        ("", "measure measure whole", "fff"),
        ("", "count", "f"),
        ("a,b,rooms", "measure measure label", "fff"),
        ("x,y,z", "count measure measure", "fff"),
        ("age,a,b", "age measure measure", "fff"),
        ("rank,a,b", "count measure measure", "nff"),
        (",a,b", "serial measure measure", "iff"),
        ("a,user_id,b", "measure whole measure", "fnf"),
        ("序号,地区,a", "count name measure", "inf"),
        ("acid,lipid,NO", "serial whole measure", "fff"),
        ("Class,a,b", "label measure measure", "cff"),
        ("a,类别", "measure word", "fc"),
        ("label,a", "name measure", "nf"),
        ("a,target", "measure label", "fc"),
        ("a,target", "measure measure", "ff"),
        ("a,b,cluster", "measure measure label", "ffc"),
        ("a,class,cluster,cluster (2)", "measure label label label", "fcii"),
        ("a,cluster,cluster_name,membership_1", "measure label word measure", "fcii"),
        ("V1,V2,V3,V4,cluster,cluster_name", "count measure measure label label word", "iffcii"),
        ("a,membership_1", "measure measure", "ff"),
        ("a,species,簇", "measure word label", "fci"),
        ("color,a", "word measure", "nf"),
        ("name,color,a", "name word measure", "nif"),
        ("name,class", "name label", "nf"),
        ("a,b", "measure rare", "fi"),
    ],
)
def test_roles(header, contents, expected):
    rows = zip(*(COLUMNS[name] for name in contents.split()), strict=True)
    table = read_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    assert roles(table) == expected
    assert ("nearly empty" in notes(table)) == ("rare" in contents)


@pytest.mark.parametrize(
    "text",
    [
        "1 1\n2 1\n3 5\n4 4\n5 9\n6 1\n7 2\n8 8\n9 9\n10 3",
        "1 0.5\n2 0.7\n3 5.5\n4 4.1\n5 9.9\n6 1.2",
        "1 2 1\n2 5 1\n3 1 2\n4 4 2\n5 7 1\n6 3 2",
        "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1",
        "0 3 1 2 0\n1 3 0 1 0\n3 3 0 0 1\n1 1 0 2 0\n3 2 1 2 1\n4 1 1 1 0",
    ],
)
def test_a_textbooks_points_are_all_features(text):
    assert set(roles(read_text(text))) == {"f"}


def _beside_measurements(name, values, *, first):
    """The role of a named column that stands before or after two measurements, and the notes."""
    lines = [[name, "p", "q"]] + [[value, 1.5 + row % 7, 20.25 - row % 5] for row, value in enumerate(values)]
    table = read_text("\n".join("\t".join(map(str, line if first else line[::-1])) for line in lines))
    return table.find(name).role, notes(table)


_drawn = np.random.default_rng(1)
VALUES = {
    "drawn": _drawn.choice(np.arange(100_000, 999_999), 24, replace=False),
    "issued": np.sort(_drawn.choice(np.arange(10_000, 99_999), 24, replace=False)),
    "from_1001": np.arange(1001, 1025),
    "shuffled": _drawn.permutation(24) + 1,
    "batches": np.tile(np.arange(1, 9), 3),
    "small": _drawn.integers(1, 9, 24),
    "phones": _drawn.integers(13 * 10**9, 19 * 10**9, 24),
    "postal": _drawn.choice([30301, 60614, 10027, 94110], 24),
    "regions": _drawn.choice([110000, 320000, 440000], 24),
    "padded": _drawn.choice(["02134", "10027", "07030"], 24),
    "days": _drawn.choice([20190304, 20220720, 20231231], 24),
    "months": _drawn.choice([201903, 201911, 202001], 24),
    "excel_days": _drawn.integers(43_000, 45_000, 24),
    "unix": _drawn.integers(1_600_000_000, 1_700_000_000, 24),
    "years": np.arange(1995, 2019),
    "births": _drawn.integers(1950, 2000, 24),
    "amounts": _drawn.integers(15, 99, 24),
    "hundreds": _drawn.choice(np.arange(100, 999), 24, replace=False),
    "millions": _drawn.choice(np.arange(10**6, 10**7), 24, replace=False),
    "wages": _drawn.integers(20_000, 90_000, 24),
    "visits": np.tile([1, 2, 3], 8),
    "limits": _drawn.choice([10_000, 25_000, 50_000, 12_500], 24),
    "prices": _drawn.choice([12_999, 15_499, 21_995], 24),
    "pascals": _drawn.choice([101_321, 101_324, 101_327], 24),
    "constant": np.full(24, 48_213),
    "fractions": _drawn.uniform(1, 9, 24).round(2),
}


def _cases(listing):
    return [(name, values) for values, names in listing.items() for name in names.split(", ")]


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize(
    ("name", "values"),
    _cases(
        {
            "drawn": "UID, ID#, Customer Key, CUST_ID, custid, InvoiceNo, Acct Nbr, Policy number, SKU, "
            "Order #, Participant, PATIENTID, ticket.no, Ref, "
            "会员号, 考号, 订单号, 用户ID, 准考证号, 条形码, 流水号",
            "from_1001": "Sl_No, Subject, Nr., 座位号",
            "shuffled": "Case, PassengerId, Roll No, 样本",
            "batches": "Sample Number, Sample.Number, 样品号",
            "small": "store_id, ProductKey, Area code, 部门编号",
            "phones": "Phone, Mobile, tel, 移动电话, 联系电话, 手机号",
            "postal": "zip, ZIP Code, storeid, PLZ, branch, 邮编, 门店",
            "regions": "region_code, 行政区划代码",
            "padded": "county",
            "days": "注册时间, joined, Date of birth, dt",
            "months": "month, 年月",
            "excel_days": "Order date, 日期, 入职时间",
            "unix": "timestamp, created_time",
        }
    ),
)
def test_ids_codes_and_dates_are_set_aside_and_named(name, values, first):
    role, said = _beside_measurements(name, VALUES[values], first=first)
    assert role != "feature"
    assert f"Set aside when read: {name} (" in said


@pytest.mark.parametrize(
    ("name", "values"),
    _cases(
        {"issued": "Kunde, Matrikel, 会员", "drawn": "Patient, 客户", "from_1001": "Room", "years": "年份"}
    ),
)
def test_values_alone_suffice_only_left_of_every_measurement(name, values):
    assert _beside_measurements(name, VALUES[values], first=True)[0] == "name"
    assert _beside_measurements(name, VALUES[values], first=False) == ("feature", "")


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize(
    ("name", "values"),
    _cases(
        {
            "amounts": "移动电话, 固定电话, Phone, Mobile, Spend to date, "
            "Lines of code, No. of rooms, ID (mm), "
            "Number, Copy number, Key, NO, Index, Lipid, 信号, 尺码, "
            "等待时间, Flowering date, time, 代码行数",
            "hundreds": "Phone, Seed number, Price index, Number of calls, "
            "Days to due date, COVID, Key accounts",
            "millions": "population, Visitors, Amount paid, "
            "Prepaid cards, Sales to date, 人口, 播放量, 订单数, GDP",
            "visits": "visit number, Visit No, 就诊号",
            "limits": "credit limit, plafond, 授信",
            "prices": "tariff",
            "pascals": "pressure",
            "postal": "city population",
            "constant": "k, Serial number",
            "births": "Year, Year_Birth",
            "fractions": "ID, code, 编号",
            "issued": "x, income",
            "wages": "Gehalt, mileage",
        }
    ),
)
def test_measurements_stay_whatever_they_are_called(name, values, first):
    assert _beside_measurements(name, VALUES[values], first=first) == ("feature", "")


def test_long_numbers_without_a_header():
    for values, expected in (("wages", "fff"), ("millions", "iff"), ("issued", "iff")):
        rows = (f"{value} {20 + row % 9} {row % 7}.5" for row, value in enumerate(VALUES[values]))
        assert roles(read_text("\n".join(rows))) == expected


def test_long_numbers_beside_their_like_or_beside_names_are_measurements():
    pairs = zip(VALUES["drawn"], VALUES["drawn"][::-1], strict=True)
    assert roles(read_text("\n".join(f"{x} {y}" for x, y in pairs))) == "ff"
    cities = (f"c{row},{value},{row % 7}.5" for row, value in enumerate(VALUES["millions"]))
    assert roles(read_text("\n".join(["city,Einwohner,x", *cities]))) == "nff"


@pytest.mark.parametrize("labels", ["01 02 03部位1 03部位2 04 05", "1 2 3a 3b 4 5", "01 02 03 04 05 07"])
def test_labels_are_names(labels):
    table = read_text("点,a,b\n" + "\n".join(f"{label},{len(label)}.5,7" for label in labels.split()))
    assert roles(table) == "nff"
    assert [table.row_name(row) for row in range(6)] == labels.split()
    assert (table.columns[0].numbers is not None) == labels.replace(" ", "").isdecimal()


def test_one_note_names_every_column_of_numbers_that_is_no_feature():
    rows = (f"{row},2019030{row},{row * row}.5,{'7' if row == 1 else ''},{row % 2},w" for row in range(1, 9))
    assert notes(read_text("\n".join(["id,day,x,rare,class,word", *rows]))) == (
        "Set aside when read: id (an id or code), day (a date), rare (nearly empty), class (the known class)."
    )
