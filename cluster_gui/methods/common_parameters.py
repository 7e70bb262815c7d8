"""Parameters that several algorithms have, declared once: `metric: str = METRIC.default("euclidean")`."""

from cluster_gui.core.parameters import Choice, Integer, Number, Points
from cluster_gui.core.text import Text

K = Integer(Text("Clusters k"), Text("How many clusters to find."))
SEED = Integer(Text("Seed"), Text("The same seed gives the same result."), minimum=0, advanced=True)
MAX_ITER = Integer(Text("Most rounds"), Text("Stop after this many rounds."), advanced=True)
METRIC = Choice(
    Text("Distance"),
    Text("How the distance between two points is measured."),
    options={
        "euclidean": Text("Euclidean"),
        "manhattan": Text("Manhattan"),
        "chebyshev": Text("Chebyshev"),
        "minkowski": Text("Minkowski"),
        "cosine": Text("Cosine"),
        "correlation": Text("Correlation"),
        "mahalanobis": Text("Mahalanobis"),
    },
)
POWER = Number(
    Text("Power p"),
    Text("The Minkowski power: 1 is Manhattan, 2 is Euclidean."),
    minimum=1.0,
    when={"metric": ["minkowski"]},
)
INIT = Choice(
    Text("Start"),
    Text("How the starting centers are chosen."),
    options={
        "kmeans++": Text("k-means++"),
        "first": Text("First rows"),
        "random": Text("Random rows"),
        "max_min": Text("Max-min distance"),
    },
    when={"centers": [None]},
)
CENTERS = Points(
    Text("Centers"), Text("Starting centers in the original units, such as 0,0; 1,0."), counted_by="k"
)
