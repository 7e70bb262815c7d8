import numpy as np

from cluster_gui import read_table
from cluster_gui.analysis.digests import BINS, digest
from cluster_gui.core.table import Column, Role

INCOMES = np.exp(np.random.default_rng(0).normal(10, 1, 500))


def test_the_histogram_is_numpys_of_the_transformed_values():
    column = Column("income", Role.FEATURE, np.append(INCOMES, np.nan))
    for transform, values in [("none", INCOMES), ("log", np.log(INCOMES))]:
        counts, found = np.histogram(values, BINS)[0], digest(column, transform)
        np.testing.assert_allclose(found.bars, counts / counts.max())
        assert found.gaps == 1


def test_columns_that_have_no_spread_or_no_logarithm():
    assert digest(Column("a", Role.FEATURE, np.full(3, 7.0))).words == "7"
    assert str(digest(Column("a", Role.FEATURE, np.array([-1.0, 2.0])), "log").words) == "-1 to 2"
    assert digest(Column("a", Role.FEATURE, np.full(3, np.nan))).gaps == 3


def test_dates_give_their_months_and_leave_the_naming_to_an_id(tmp_path):
    days = [f"2012-{1 + row // 20:02}-{1 + row % 20:02}" for row in [0, *range(59)]]
    lines = [f"{row * 37 % 101},{day},{row % 7}.5,{row % 5}.5" for row, day in enumerate(days)]
    (tmp_path / "a.csv").write_text("\n".join(["ID,joined,x,y", *lines]), "utf-8")
    table = read_table(tmp_path / "a.csv")
    assert [column.name for column in table.having(Role.NAME)] == ["ID"]
    assert str(digest(table.find("joined")).words) == "2012-01 to 2012-03"


def test_a_last_column_of_dates_is_no_class(tmp_path):
    lines = [f"{row % 7}.5,{row % 5}.5,2012-01-0{1 + row % 3}" for row in range(60)]
    (tmp_path / "a.csv").write_text("\n".join(["x,y,joined", *lines]), "utf-8")
    assert not read_table(tmp_path / "a.csv").having(Role.CLASS)
