"""Parameters that several algorithms have, declared once: `metric: str = METRIC.default(None)`."""

from cluster_gui.core.parameters import Choice, Integer, Number, Points, Purpose
from cluster_gui.core.text import Text
from cluster_gui.data.distances import DISTANCES

K = Integer(Text("Clusters k"), Text("How many clusters to find."), purpose=Purpose.CLUSTER_COUNT)
SEED = Integer(
    Text("Seed"), Text("The same seed gives the same result."), purpose=Purpose.SEED, minimum=0, advanced=True
)
MAX_ITER = Integer(Text("Most rounds"), Text("Stop after this many rounds."), advanced=True)
N_NEIGHBORS = Integer(
    Text("Neighbors", context="a setting"),
    Text("Each point is linked to this many of its nearest points."),
    maximum=1000,
)
METRIC = Choice(
    Text("Distance"),
    Text("How the distance between two points is measured."),
    purpose=Purpose.DISTANCE,
    options={name: kind.name for name, kind in DISTANCES.items()},
)
POWER = Number(
    Text("Power p"),
    Text("The Minkowski power: 1 is Manhattan, 2 is Euclidean."),
    purpose=Purpose.POWER,
    minimum=1.0,
    when={"metric": [name for name, kind in DISTANCES.items() if "p" in kind.settings]},
)
WINDOW = Integer(
    Text("Window", context="of time warping"),
    Text("Values are matched at most this many columns apart. Left out, there is no limit."),
    purpose=Purpose.WINDOW,
    minimum=0,
    when={"metric": [name for name, kind in DISTANCES.items() if "window" in kind.settings]},
)
INIT = Choice(
    Text("Start", context="of the centers"),
    Text("How the starting centers are chosen."),
    purpose=Purpose.START,
    options={
        "kmeans++": Text("k-means++"),
        "first": Text("First rows"),
        "random": Text("Random rows"),
        "max_min": Text("Max-min distance"),
    },
    when={"centers": [None]},
)
CENTERS = Points(
    Text("Centers"),
    Text("Starting centers in the original units, such as 0,0; 1,0, or rows by name, such as A1; B1."),
    purpose=Purpose.STARTING_CENTERS,
    counted_by="k",
)
