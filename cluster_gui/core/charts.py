"""Charts under the scatter. Each names the parameters that its handle sets."""

from dataclasses import dataclass
from enum import Enum, auto

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.text import Text


@dataclass(frozen=True, eq=False)
class Dendrogram:
    """SciPy's linkage matrix, cut at `height` (None draws no line). Dragging the line sets `parameter`."""

    tree: Floats
    height: float | None
    parameter: str | None = "height"
    top: float | None = None  # If given, the axis and the parameter are similarities: this minus the height.


@dataclass(frozen=True, eq=False)
class DecisionGraph:
    """Density against distance to a denser point. Dragging the box's corner sets the two `parameters`."""

    density: Floats
    delta: Floats
    peaks: Ints
    corner: tuple[float, float]
    parameters: tuple[str, str] = ("min_density", "min_delta")


@dataclass(frozen=True, eq=False)
class Reachability:
    """A bar for each point of `order`, infinite where none reaches it. Dragging the line sets `parameter`."""

    order: Ints
    heights: Floats
    line: float | None
    parameter: str = "eps"


@dataclass(frozen=True, eq=False)
class UMatrix:
    """For each unit of a rectangular net, the mean distance to its neighbors, and its cluster or NOISE."""

    gaps: Floats
    clusters: Ints


@dataclass(frozen=True, eq=False)
class RowOrder:
    """The value of one feature for each point of `order`, where the clusters are runs of that order."""

    order: Ints
    values: Floats
    title: Text | str


class Aid(Enum):
    """The curves against k that can be asked for by name."""

    ELBOW = auto()
    SILHOUETTE = auto()
    CRITERION = auto()  # The method's own, such as BIC.


@dataclass(frozen=True, eq=False)
class Curve:
    """A line with a handle that sets `parameter`, which runs along x unless `handle_on_y`."""

    title: Text
    x: Floats
    y: Floats
    x_label: Text
    y_label: Text
    parameter: str
    handle_on_y: bool = False
    stepped: bool = False
    sampled_rows: int | None = None
    aid: Aid | None = None


Chart = Dendrogram | DecisionGraph | Reachability | RowOrder | UMatrix | Curve
