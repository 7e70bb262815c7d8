"""The handles and fields that single methods have."""

import numpy as np
import pytest

from tests.support import groups

TEAS = "name,A,B,C,D\nA,1,0.9,0.2,0.1\nB,0.9,1,0.3,0.1\nC,0.2,0.3,1,0.6\nD,0.1,0.1,0.6,1\n"
PILES = str([[x + shift, x + shift] for shift in (0, 10, 40) for x in range(5)])


def test_dragging_the_closures_cut_sets_a_similarity(user):
    user.paste(TEAS)
    user.use("fuzzy_closure", level=0.8)
    assert not user.bench.algorithm.fields["similarity"].isVisible()
    plot = user.bench.plot_page.charts.plot
    user.drag(plot, (1.5, plot.figure.handle.y), (1.5, 0.55))
    assert user.result.algorithm.level == pytest.approx(0.45, abs=0.03)
    assert groups(user.result.labels) == [[1, 2], [3, 4]]


def test_dragging_the_reachability_line_cuts_the_same_walk(user):
    user.paste(PILES)
    user.use("optics", min_samples=3)
    plot, walk = user.bench.plot_page.charts.plot, user.result.unfinished
    user.drag(plot, (7, plot.figure.handle.y), (7, plot.figure.heights[10] / 2))
    assert (user.result.sizes.tolist(), user.result.unfinished) == ([10, 5], walk)
    user.click(user.bench.plot_page.timeline.first)
    user.bench.plot_page.timeline.slider.setValue(4)
    user.wait()
    assert (np.count_nonzero(plot.figure.heights), plot.figure.handle) == (4, None)


def test_a_typed_partition_starts_k_means(user):
    user.paste(PILES)
    user.use("kmeans", k=3)
    assert not user.bench.algorithm.fields["partition"].isVisible()
    user.click(user.bench.algorithm.more)
    user.set("partition", "2," * 14 + "1")
    assert user.result.labels.tolist() == [1] * 10 + [0] * 5


def test_ordered_samples_are_drawn_in_their_order_with_the_means_of_the_step(user):
    user.paste("gain\n5\n7\n1\n2\n9\n8\n")
    user.use("ordered", k=3)
    page = user.bench.plot_page
    figure = page.charts.plot.figure
    assert (figure.y.tolist(), figure.means.tolist()) == ([5, 7, 1, 2, 9, 8], [6, 1.5, 8.5])
    user.workspace.player.go(-2)
    user.click(page.timeline.back)
    figure = page.charts.plot.figure
    assert (figure.starts.tolist(), figure.ends.tolist()) == ([2, 4], [3, 5])


def test_a_step_has_no_stars_to_drag(user):
    user.paste("a(0,0), b(1,0), c(3,1), d(10,5), e(14,6)")
    user.use("kmeans", centers="a;e")
    user.click(user.bench.plot_page.timeline.first)
    before = user.workspace.document
    user.drag(user.canvas, (0, 0), (5, 3))
    assert user.workspace.document is before
