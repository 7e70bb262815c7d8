import numpy as np
import pytest

from cluster_gui.core.marks import Centers
from tests.gui.test_window import tick

CITIES = ["Wuhan", "Lhasa", "Wuhan", "Xining"]
SURVEY = "name,spend,city,pet\n" + "\n".join(
    f"p{row},{10 ** (1 + row % 2 * 2) + row},{CITIES[row % 4]},{['cat', 'dog'][row % 2]}" for row in range(12)
)


def centers_on_show(user):
    figure = user.canvas.figure
    [centers] = [mark for mark in figure.marks if isinstance(mark, Centers)]
    return figure.plane.place(centers.positions)


def test_a_ticked_text_column_is_clustered_and_plotted(user):
    user.paste(SURVEY)
    assert user.result.data.features == ("spend",)
    tick(user, "city")
    user.use("kprototypes", k=2)
    user.workspace.change(user.workspace.document.with_preparation(transform="log"))
    user.choose(user.bench.plot_page.x_axis, "spend")
    user.choose(user.bench.plot_page.y_axis, "city")
    names = [user.canvas.figure.y_axis.name_of(int(place)) for place in centers_on_show(user)[:, 1]]
    assert names == user.result.centers[:, 1].tolist() == ["Wuhan", "Lhasa"]
    spend = user.workspace.table.find("spend").values
    assert centers_on_show(user)[0, 0] == pytest.approx(np.exp(np.log(spend[::2]).mean()))


def test_a_table_of_text_alone_opens_clustered(user):
    user.paste("color,size\nred,big\nred,big\nblue,small\nblue,small\nblue,tiny\n")
    user.use("agglomerative", k=2)
    assert user.result.parameters["metric"] == "gower"
    assert user.result.labels.tolist() == [0, 0, 1, 1, 1]
    assert np.isfinite(user.canvas.figure.x).all()
