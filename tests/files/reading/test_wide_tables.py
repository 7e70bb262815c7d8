import numpy as np
import pytest

from cluster_gui import read_table
from cluster_gui.core.table import Role


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ",")])
def test_odd_columns_among_thousands_are_read_like_any_others(tmp_path, separator, mark):
    values = np.random.default_rng(0).normal(size=(20, 2600)).round(2)
    cells = np.char.replace(values.astype(str), ".", mark).astype(object)
    cells[:, 0] = [f"样本{row}" for row in range(20)]
    cells[:, 2500] = [f"00{row}" for row in range(20)]
    cells[1, 7], cells[18, 9], cells[19, 11], cells[17, 2599] = "NA", "", "oops", "5%"
    values[1, 7] = values[18, 9] = values[19, 11] = np.nan
    values[17, 2599] = 0.05
    lines = [[f"gene{column}x" for column in range(2600)], *cells]
    path = tmp_path / "wide.csv"
    path.write_text("\n".join(map(separator.join, lines)), "utf-8")
    table = read_table(path)
    features = np.column_stack([column.values for column in table.having(Role.FEATURE)])
    np.testing.assert_array_equal(features, np.delete(values, [0, 2500], axis=1))
    assert table.row_name(3) == "样本3"
    assert table.columns[2500].cell(7) == "007"
    assert any("oops" in str(note) for note in table.notes)
