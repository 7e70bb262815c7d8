"""A preparation, written with pandas and numpy."""

from cluster_gui.core.python_source import listed
from cluster_gui.core.table import Column, Role
from cluster_gui.data.dataset import Dataset

_SCALED = {
    "zscore": ("X.mean()", "X.std(ddof=0)"),
    "minmax": ("X.min()", "X.max() - X.min()"),
    "robust": (
        "X.median()",
        "(X.quantile(0.75) - X.quantile(0.25)).replace(0, np.nan).fillna(X.std(ddof=0))",
    ),
}


def columns_read(data: Dataset) -> list[Column]:
    return data.table.having(Role.FEATURE)


def preparation_lines(data: Dataset) -> list[str]:
    """From the DataFrame `table` to its rows that are used, and their points `X`."""
    preparation = data.preparation
    lines = [listed("features", list(data.features))]
    if preparation.missing == "drop":
        lines += ["table = table.dropna(subset=features)", "X = table[features].astype(float)"]
    else:
        lines += ["X = table[features].astype(float)", f"X = X.fillna(X.{preparation.missing}())"]
    if preparation.scale != "none":
        shift, spread = _SCALED[preparation.scale]
        lines += [f"spread = {spread}", f"X = (X - {shift}) / spread.where(X.max() > X.min(), 1)"]
    return [*lines, "X = X.to_numpy()"]
