import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from cluster_gui.cli import main
from cluster_gui.workspace.project import load_project

RED, BLUE = [200, 10, 10], [20, 20, 160]


@pytest.fixture
def photo(tmp_path):
    """Red on the left, blue on the right, each in two shades, and a transparent corner."""
    pixels = np.full((20, 30, 4), 255, np.uint8)
    pixels[:, :, :3] = np.where(np.arange(30)[:, None] < 20, RED, BLUE)
    pixels[::2, :, 1] += 8
    pixels[:2, 0, 3] = 0
    Image.fromarray(pixels).save(tmp_path / "照片.png")
    return tmp_path / "照片.png"


def read(path):
    with Image.open(path) as image:
        return np.asarray(image)


def test_a_picture_opens_beside_its_clusters_and_is_exported_pixel_for_pixel(user, photo, name_file):
    user.open(photo)
    user.use("kmeans", k=2)
    page = user.bench.picture_page
    assert user.bench.page is page
    assert user.color_at(page.pictures, 5.5, -1.5) == 0xC80A0A
    assert user.color_at(page.pictures, 36.5, -1.5) == 0xC80E0A
    path = name_file("colors.png")
    user.press("export_picture")
    assert read(path).shape == (20, 30, 4)
    assert read(path)[[0, 5, 5], [0, 5, 25]].tolist() == [[0] * 4, [200, 14, 10, 255], [20, 24, 160, 255]]
    user.click(page.kind, page.kind.tabRect(1).center())
    assert user.color_at(page.pictures, 36.5, -1.5) == user.workspace.clustering.color(0)
    user.drag(page.pictures, (25.5, -3.5))
    assert user.workspace.selection.tolist() == [3 * 30 + 25]


def test_position_is_a_feature_with_one_weight(user, photo):
    user.open(photo)
    user.use("kmeans", k=3)
    user.choose(user.bench.picture_page.position, 1.0)
    assert user.result.data.features == ("R", "G", "B", "x", "y")
    assert dict(user.workspace.document.preparation.weights) == {"x": 72.25, "y": 72.25}  # (255 / 30)²
    labels = user.workspace.clustering.row_labels.reshape(20, 30)
    assert len(set(labels[2:, :20].ravel())) == 2 and len(set(labels[2:, 20:].ravel())) == 1
    assert (labels[2:-1] == labels[3:]).mean() > 0.9  # Not the stripes, which the colors alone would give.
    user.choose(user.bench.picture_page.position, 0.0)
    assert user.result.data.features == ("R", "G", "B")


def test_a_pasted_picture_is_replayed_as_a_picture(user, photo):
    QApplication.clipboard().setImage(QImage(str(photo)))
    user.press("paste")
    user.use("kmeans", k=2, init="first")
    page = user.bench.picture_page
    final = user.color_at(page.pictures, 36.5, -1.5)
    user.workspace.player.go(0)
    user.wait()
    assert user.color_at(page.pictures, 36.5, -1.5) != final


def test_other_data_shows_nothing_of_pictures(user, photo):
    user.open(photo)
    user.example("Iris")
    assert user.bench.page is user.bench.plot_page
    assert not user.window.commands.by_id["export_picture"].isVisible()


def test_the_command_writes_either_picture_and_a_project(photo, qapp, monkeypatch):
    monkeypatch.chdir(photo.parent)
    run = ["run", "kmeans", photo.name, "--k", "2"]
    assert (
        main(
            [*run, "--image", "a.png", "--project", "a.cgproj", "--animation", "a.gif", "--report", "a.html"]
        )
        == 0
    )
    assert main([*run, "--image", "b.png", "--chart", "class-map"]) == 0
    assert main([*run, "--image", "b.svg", "--chart", "class-map"]) == 0
    assert read("a.png")[5, 5].tolist() == [200, 14, 10, 255]
    assert read("b.png")[5, [5, 25], :3].tolist() == [[0x00, 0x72, 0xB2], [0xE6, 0x9F, 0x00]]
    assert "Class map" in (photo.parent / "a.html").read_text("utf-8")
    assert load_project(photo.parent / "a.cgproj").document.table.picture == (20, 30, 3)
