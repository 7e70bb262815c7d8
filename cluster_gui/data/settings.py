"""What the user chooses about how a table becomes points."""

from dataclasses import dataclass

from cluster_gui.core.parameters import Choice, Integer, Parameter
from cluster_gui.core.text import Text

SCALE = Choice(
    Text("Scaling"),
    Text("Put the features on a common scale, so that none outweighs the others by its units alone."),
    options={
        "none": Text("None"),
        "zscore": Text("z-score"),
        "minmax": Text("Min-max"),
        "robust": Text("Robust"),
    },
)
MISSING = Choice(
    Text("Missing"),
    Text("What to do with a row that lacks a feature's value."),
    options={
        "drop": Text("Leave rows out"),
        "mean": Text("Fill with the mean"),
        "median": Text("Fill with the median"),
    },
)
ROW_ORDER = Integer(
    Text("Row order"),
    Text("Read the rows in the shuffled order of this seed; 0 keeps their order."),
    minimum=0,
)


PREPARATION: dict[str, Parameter] = {"scale": SCALE, "missing": MISSING, "row_order": ROW_ORDER}


@dataclass(frozen=True)
class Preparation:
    scale: str = "none"
    missing: str = "drop"
    row_order: int = 0

    def __post_init__(self) -> None:
        for name, parameter in PREPARATION.items():
            object.__setattr__(self, name, parameter.coerce(name, getattr(self, name)))
