"""Every chart that can be drawn from a clustering alone, by the id that the command and reports use."""

from collections.abc import Callable
from functools import partial

from cluster_gui.analysis.aids import parameter_curves
from cluster_gui.charts.criteria import criteria_figure, gap_figure
from cluster_gui.charts.curves import curve_figure, decision_figure
from cluster_gui.charts.dendrogram import dendrogram_figure, variable_chart
from cluster_gui.charts.figure import Figure
from cluster_gui.charts.landscapes import reachability_figure, u_matrix_figure
from cluster_gui.charts.ordered_matrix import ordered_matrix
from cluster_gui.charts.pictures import picture_figure
from cluster_gui.charts.profiles.clustered import clustered_heat_map
from cluster_gui.charts.profiles.grids import bar_chart, heat_map
from cluster_gui.charts.profiles.lines import line_chart, radar_chart
from cluster_gui.charts.profiles.panels import box_chart, share_chart
from cluster_gui.charts.row_curves import row_curves
from cluster_gui.charts.row_order import row_order_figure
from cluster_gui.charts.scatter import NO_ROWS, scatter_figure
from cluster_gui.charts.scatter_matrix import scatter_matrix
from cluster_gui.charts.silhouette import silhouette_plot
from cluster_gui.core.arrays import Ints
from cluster_gui.core.charts import (
    Aid,
    Chart,
    Curve,
    DecisionGraph,
    Dendrogram,
    Reachability,
    RowOrder,
    UMatrix,
)
from cluster_gui.methods.result import Result
from cluster_gui.methods.steps import Scene
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import View

# For workers. None means that this result has no such chart.
Builder = Callable[[Clustering, View], Figure | None]


def chart_figure(
    clustering: Clustering,
    chart: Chart,
    scene: Scene | None = None,
    selection: Ints = NO_ROWS,
    *,
    sideways: bool = False,
) -> Figure:
    match chart:
        case Dendrogram():
            return dendrogram_figure(clustering, chart, scene, selection, sideways=sideways)
        case DecisionGraph():
            return decision_figure(clustering, chart, scene)
        case Reachability():
            return reachability_figure(clustering, chart, scene)
        case RowOrder():
            return row_order_figure(clustering, chart, scene)
        case UMatrix():
            return u_matrix_figure(clustering, chart)
        case Curve():
            return curve_figure(chart, clustering.result)


def charts_at(result: Result, scene: Scene | None) -> list[Chart]:
    """The result's own charts, less those that cannot be shown in part and would tell how it ends."""
    is_early = scene is not None and scene.revealed is not None
    return [chart for chart in result.charts if not is_early or follows_steps(chart)]


def follows_steps(chart: Chart) -> bool:
    """Whether it can be shown as far as a step has come."""
    return not isinstance(chart, UMatrix | Curve)


def own_chart(clustering: Clustering, kind: type[Chart]) -> Chart | None:
    return next((chart for chart in clustering.result.charts if isinstance(chart, kind)), None)


def _own(kind: type[Chart], *, sideways: bool = False) -> Builder:
    def build(clustering: Clustering, view: View) -> Figure | None:
        chart = own_chart(clustering, kind)
        return chart_figure(clustering, chart, sideways=sideways) if chart else None

    return build


def _curve(clustering: Clustering, view: View, aid: Aid | None = None) -> Figure | None:
    """The parameter aid of this kind, or else the first."""
    curves = (each for each in parameter_curves(clustering.result) if aid in (None, each.aid))
    return next((curve_figure(curve, clustering.result) for curve in curves), None)


def _picture(clustering: Clustering, view: View, *, as_classes: bool) -> Figure | None:
    return picture_figure(clustering.document.table, clustering, as_classes=as_classes, with_original=False)


CHARTS: dict[str, Builder] = {
    "scatter": lambda clustering, view: scatter_figure(clustering.document, clustering, view),
    "picture": partial(_picture, as_classes=False),
    "class-map": partial(_picture, as_classes=True),
    "dendrogram": _own(Dendrogram),
    "dendrogram-sideways": _own(Dendrogram, sideways=True),
    "elbow": partial(_curve, aid=Aid.ELBOW),
    "silhouette-curve": partial(_curve, aid=Aid.SILHOUETTE),
    "bic": partial(_curve, aid=Aid.CRITERION),
    "gap": lambda clustering, view: gap_figure(clustering.result),
    "criteria": lambda clustering, view: criteria_figure(clustering.result),
    "decision-graph": _own(DecisionGraph),
    "reachability": _own(Reachability),
    "row-order": _own(RowOrder),
    "u-matrix": _own(UMatrix),
    "curve": _curve,
    "lines": line_chart,
    "bars": bar_chart,
    "radar": radar_chart,
    "boxes": box_chart,
    "profiles": heat_map,
    "categories": share_chart,
    "clustered-heat-map": lambda clustering, view: clustered_heat_map(clustering),
    "silhouette": lambda clustering, view: silhouette_plot(clustering),
    "scatter-matrix": lambda clustering, view: scatter_matrix(clustering),
    "matrix": lambda clustering, view: ordered_matrix(clustering),
    "curves": lambda clustering, view: row_curves(clustering),
    "variables": lambda clustering, view: variable_chart(clustering.result.data),
}
