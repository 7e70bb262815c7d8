"""Other clusterings of the open table, to look over and adopt: suggestions, and the gallery."""

from contextlib import suppress
from dataclasses import dataclass, replace

from cluster_gui.algorithms import all_algorithms
from cluster_gui.analysis.scores import Score, score_result
from cluster_gui.core.errors import UserError
from cluster_gui.core.parameters import Purpose
from cluster_gui.core.progress import portion
from cluster_gui.core.table import Layout, Role
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.driver import run
from cluster_gui.methods.result import Result
from cluster_gui.workspace.clustering import Clustering, cluster_document, colored
from cluster_gui.workspace.document import EXERCISE_ROWS, Chooser, Document, plain_algorithm

_GALLERY_CELLS = 60_000
_MOST_SUGGESTED_FEATURES = 5000  # With more, the search would hold up the first colors for many seconds.


@dataclass(frozen=True, eq=False)
class Alternative:
    document: Document  # With the settings for all rows.
    clustering: Clustering | None  # None if the method refused the data.
    remark: Text | str = ""
    scores: tuple[Score, ...] = ()
    sampled_rows: int | None = None

    def applied_to(self, document: Document, latest: Clustering | None) -> tuple[Document, Clustering | None]:
        """The document with these settings, and their result if that is for all rows."""
        document = document.with_algorithm(self.document.algorithm)
        if not self.clustering or self.sampled_rows:
            return document, None
        if document.names:  # They may have been given since this was run.
            return document, colored(document, self.clustering.result, latest)
        return document, self.clustering.renamed(document)


def suggested_alternatives(document: Document, earlier: Clustering | None) -> list[Alternative]:
    from cluster_gui.analysis.suggestions import suggestions

    alternatives = []
    for each in suggestions(document.dataset()):
        alternative = _alternative(document.with_algorithm(each.algorithm), each.result, earlier)
        alternatives.append(replace(alternative, remark=each.reason))
        earlier = earlier or alternative.clustering
    return alternatives


def chosen_clustering(document: Document, earlier: Clustering | None) -> Clustering:
    """That of Suggest's best among the quick, or else of the plain algorithm, with a document to match."""
    from cluster_gui.analysis.suggestions import is_worth_waiting_for, suggestions

    document, data = replace(document, chooser=Chooser.SUGGESTED), document.dataset()
    if _suits_suggest(data) and is_worth_waiting_for(data):
        with suppress(UserError):
            with portion(0.0, 0.6):
                best = next((each for each in suggestions(data) if each.is_quick(data)), None)
            if best:
                with portion(0.6, 1.0):
                    result = run(best.algorithm, data) if best.sampled_rows else best.result
                return colored(
                    replace(document, algorithm=best.algorithm, reason=best.reason), result, earlier
                )
    return cluster_document(replace(document, algorithm=plain_algorithm(document.table)), earlier)


def _suits_suggest(data: Dataset) -> bool:
    """Among categories it would merely find those again, and among a few rows chance gaps look real."""
    rows, columns = data.points.shape
    are_numbers = data.table.layout is Layout.POINTS and not data.table.has_categories
    return are_numbers and rows > EXERCISE_ROWS and columns <= _MOST_SUGGESTED_FEATURES


def gallery_settings(document: Document, k: int | None) -> list[Algorithm]:
    """Every method that applies, on its defaults; those that take a number of clusters get `k`."""
    has_classes = bool(document.table.having(Role.CLASS))
    kinds = [kind for kind in all_algorithms() if has_classes or not kind.about.needs_classes]
    return [kind().with_value_for(Purpose.CLUSTER_COUNT, k) for kind in kinds]


def gallery_alternative(document: Document, earlier: Clustering | None) -> Alternative:
    """Run the document's algorithm, on a sample if the table is large."""
    try:
        data = document.dataset().sample(_GALLERY_CELLS)
        result = run(document.algorithm, data)
        if result.seconds > document.algorithm.cost(*data.points.shape).seconds:
            # A first run's time is mostly that of loading its kernels.
            result = run(document.algorithm, data)
        return _alternative(document, result, earlier)
    except UserError as refusal:
        return Alternative(document, None, str(refusal))


def _alternative(document: Document, result: Result, earlier: Clustering | None) -> Alternative:
    scores = tuple(score_result(result, ["silhouette", "adjusted_rand"]))
    sampled_rows = len(result.rows) if len(result.rows) < len(document.dataset()) else None
    return Alternative(document, colored(document, result, earlier), "", scores, sampled_rows)
