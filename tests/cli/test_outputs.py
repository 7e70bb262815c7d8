"""Images, reports and animations from the command, read back by other libraries."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import docx
import numpy as np
import pytest
from PIL import Image, ImageSequence

from cluster_gui import read_table
from cluster_gui.cli import commands, main
from cluster_gui.core.table import Role
from tests.likenesses import write_stations
from tests.support import blobs, shared_file

SVG = "{http://www.w3.org/2000/svg}"
NAMES = ["北京", '<b>&"', "内蒙古自治区", "plain", "bell\x07", "=1+1"]
BLUE, ORANGE = (0x00, 0x72, 0xB2), (0xE6, 0x9F, 0x00)


@pytest.fixture(autouse=True)
def folder(qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    quoted = ['"' + name.replace('"', '""') + '"' for name in NAMES]
    lines = [
        f"{name},{1_700_000_000 + at},{at}" for name, at in zip(quoted, [0, 1, 3, 20, 21, 24], strict=True)
    ]
    (tmp_path / "数据.csv").write_text("\n".join(["name,time,<y>", *lines]), "utf-8")


def run(options, algorithm="agglomerative", file="数据.csv"):
    assert main(["run", algorithm, str(file), *options.split()]) == 0


def points(rows):
    np.save("points.npy", blobs(rows)[0])
    return "points.npy"


def texts(path):
    return [text.text for text in ElementTree.parse(path).iter(f"{SVG}text")]


def share(image, color):
    return (np.asarray(image.convert("RGB")) == color).all(axis=2).mean()


def test_a_png_has_the_size_and_resolution_asked():
    run("--k 2 --image 图.PNG --size 1001x703 --dpi 150")
    with Image.open("图.PNG") as image:
        assert (image.size, image.mode, image.getpixel((0, 0))) == ((1001, 703), "RGB", (255, 255, 255))
        assert image.info["dpi"] == pytest.approx((150, 150), abs=0.02)
        assert share(image, BLUE) > 0 < share(image, ORANGE)


def test_a_higher_resolution_is_the_same_picture():
    run("--k 2 --image low.png --size 640x420 --dpi 100")
    run("--k 2 --image high.png --size 2560x1680 --dpi 400")
    with Image.open("low.png") as low, Image.open("high.png") as high:
        difference = np.asarray(high.reduce(4), float) - np.asarray(low, float)
    assert np.abs(difference).mean() < 1


def test_a_transparent_background():
    run("--k 2 --image out.png --size 600x400 --transparent")
    with Image.open("out.png") as image:
        assert image.getpixel((0, 0))[3] == 0
        assert image.getchannel("A").getextrema() == (0, 255)


@pytest.mark.parametrize("chart", ["dendrogram", "dendrogram-sideways"])
def test_an_svg_keeps_every_name_as_text(chart):
    run(f"--k 2 --image out.svg --chart {chart} --title <i>题&</i> --language zh_CN")
    written = "".join(texts("out.svg"))  # Qt starts a new element where the script changes.
    assert all(name.strip("\x07") in written for name in [*NAMES, "<i>题&</i>", "高度"])


def test_timestamps_stay_apart_in_an_svg():
    run("--k 2 --image out.svg --no-legend")
    across = sorted(float(dot.get("cx")) for dot in ElementTree.parse("out.svg").iter(f"{SVG}circle"))
    assert (np.array(across) - across[0]) / np.ptp(across) * 24 == pytest.approx(
        [0, 1, 3, 20, 21, 24], abs=0.01
    )
    assert {"1700000010", "1700000020"} <= set(texts("out.svg"))
    assert "Cluster 1" not in texts("out.svg")


def test_the_print_style_gives_the_second_cluster_another_shape():
    run("--k 2 --image out.svg --no-legend --print-style")
    assert len(list(ElementTree.parse("out.svg").iter(f"{SVG}circle"))) == 3


@pytest.mark.parametrize("options", ["", "--chart dendrogram-sideways", "--size 2400x1200"])
def test_a_large_tree_gets_room_for_its_leaves(options):
    run(f"--image out.svg --chart dendrogram {options}", file=points(150))
    assert {f"x{row}" for row in range(1, 151)} <= set(texts("out.svg"))


@pytest.mark.parametrize(("rows", "has_pixels"), [(2000, False), (20_001, True)])
def test_vector_files_hold_pixels_only_for_very_many_points(rows, has_pixels, tmp_path):
    for suffix in ("svg", "pdf"):
        run(f"--threshold 9 --image out.{suffix} --size 1200x900 --dpi 300", "one_pass", points(rows))
    root, pdf = ElementTree.parse("out.svg").getroot(), (tmp_path / "out.pdf").read_bytes()
    assert (root.get("width"), root.get("height")) == ("101.6mm", "76.2mm")
    assert list(map(float, re.search(rb"/MediaBox \[(.*?)\]", pdf)[1].split())) == [0, 0, 288, 216]
    assert bool(list(root.iter(f"{SVG}image"))) == (b"/Subtype /Image" in pdf) == has_pixels
    assert "Cluster 1" in texts("out.svg")


def test_the_stations_of_china_fall_into_bands():
    options = "--columns 4,5 --threshold 9 --x 9 --y 10 --image map.png --no-legend"
    run(options, "one_pass", shared_file("tables/c2.txt"))
    with Image.open("map.png") as image:
        pixels = np.asarray(image)
    bands = [BLUE, ORANGE, (0x00, 0x9E, 0x73), (0xD5, 0x5E, 0x00)]
    from_the_north = [np.median(np.nonzero((pixels == color).all(axis=2))[0]) for color in bands]
    assert from_the_north == sorted(from_the_north)


def test_stations_of_our_own_fall_into_bands_on_columns_that_were_not_clustered(tmp_path):
    options = "--columns 2,3 --threshold 9 --x 4 --y 5 --image map.png --no-legend"
    run(options, "one_pass", write_stations(tmp_path / "站.txt"))
    with Image.open("map.png") as image:
        pixels = np.asarray(image)
    north, south = (np.nonzero((pixels == color).all(axis=2))[0] for color in (BLUE, ORANGE))
    assert north.max() < south.min()


def test_no_display_is_needed(tmp_path):
    hidden = {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment["PYTHONPATH"] = os.pathsep.join(sys.path)
    command = [
        sys.executable,
        "-m",
        "cluster_gui",
        "run",
        "agglomerative",
        "数据.csv",
        "--image",
        "there.png",
    ]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    with Image.open("there.png") as image:
        assert share(image, BLUE) > 0


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--image out.jpg", "must end in one of: .png, .svg, .pdf"),
        ("--report out", "must end in one of: .html, .docx"),
        ("--animation missing/out.gif", "folder does not exist"),
        ("--image folder.png", "name of a folder"),
        ("--labels ./数据.csv", "the data came from"),
        ("--image out.png --chart pie", "The charts are: scatter, picture"),
        ("--image out.png --size 800", "such as 1600x1200"),
        ("--image out.png --size 0x600", "width in pixels must be from 100"),
        ("--image out.png --size 20000x20000", "pixels at most"),
        ("--report out.html --sections data,pie", "no section “pie”"),
        ("--memberships out.csv --k-range 5-2", "such as 2-6"),
        ("--image out.png --dpi 0", "DPI must be from"),
        ("--image out.png --font-size nan", "font size must be from"),
    ],
)
def test_a_bad_output_is_refused_before_the_run(options, complaint, capsys, monkeypatch, tmp_path):
    (tmp_path / "folder.png").mkdir()
    monkeypatch.setattr(commands, "cluster_document", lambda *_: pytest.fail("It ran."))
    assert main(["run", "kmeans", "数据.csv", *options.split()]) == 2
    assert complaint in capsys.readouterr().err


@pytest.mark.parametrize(
    ("chart", "title"),
    [
        ("elbow", "SSE"),
        ("gap", "Gap ± standard error"),
        ("criteria", "SSE elbow"),
        ("silhouette-curve", "Silhouette"),
    ],
)
def test_each_curve_against_k_has_an_id(chart, title):
    run(f"--image out.svg --chart {chart}")
    assert title in texts("out.svg")


@pytest.mark.parametrize(
    "chart",
    [
        "profiles",
        "lines",
        "bars",
        "radar",
        "boxes",
        "clustered-heat-map",
        "silhouette",
        "scatter-matrix",
        "variables",
    ],
)
def test_the_other_charts_fit_a_page(chart):
    np.save("points.npy", blobs(150, columns=4)[0])
    run(f"--k 3 --image out.png --chart {chart} --dpi 100", file="points.npy")
    with Image.open("out.png") as image:
        assert image.width == 630
        assert image.height < {"lines": 550, "radar": 550, "clustered-heat-map": 650}.get(chart, 450)


def test_the_profiles_take_an_order_and_columns_that_were_not_clustered_on():
    Path("shop.csv").write_text("noise,sex,spend\n" + "1,f,1\n2,f,2\n1,m,80\n2,m,90\n" * 3, "utf-8")
    for chart, more in ("categories", ""), ("bars", "--profiled all --column-order importance"):
        run(f"--k 2 --image {chart}.svg --chart {chart} {more}", file="shop.csv")
    assert ">sex<" in Path("categories.svg").read_text("utf-8")
    assert re.findall(r">(noise|sex|spend)\b", Path("bars.svg").read_text("utf-8")) == [
        "sex",
        "spend",
        "noise",
    ]


def test_a_cut_above_the_tree_is_not_drawn_at_its_edge():
    run("--height 1000 --image out.png --chart dendrogram --size 600x400")
    with Image.open("out.png") as image:
        red, _, blue = np.asarray(image, int)[:45].transpose(2, 0, 1)
    assert 0 < (blue - red > 60).sum(axis=1).max() < 200  # Only its label is above the tree.


def test_a_chart_that_the_result_lacks_is_refused(capsys, tmp_path):
    assert main(["run", "one_pass", "数据.csv", "--image", "out.png", "--chart", "dendrogram"]) == 2
    assert "has no chart “dendrogram”" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["数据.csv"]


def test_a_report_has_its_figures_and_its_language():
    run("--k 2 --report out.docx --language zh_CN")
    document = docx.Document("out.docx")
    captions = [each.text for each in document.paragraphs if each.style.name == "Caption"]
    assert {"图 1　各准则随 k 的变化", "图 2　散点图"} <= set(captions)
    assert len(document.inline_shapes) > 6  # The charts, and each step.
    assert all(shape.width.cm <= 16.01 and shape.height.cm <= 22 for shape in document.inline_shapes)


def test_an_animation_has_a_frame_for_each_step():
    run("--threshold 9 --animation out.gif", "one_pass")
    with Image.open("out.gif") as gif:
        frames = [(frame.convert("RGB"), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]
    assert [share(frame, ORANGE) > 0 for frame, _ in frames] == [False] * 3 + [True] * 4
    assert {frame.getpixel((1, frame.height - 1)) for frame, _ in frames} == {(0xF5, 0xF6, 0xF8)}
    assert min(duration for _, duration in frames) >= 1000
    captions = {frame.crop((0, frame.height - 45, 900, frame.height)).tobytes() for frame, _ in frames}
    assert len(captions) == 7


def test_a_control_character_in_the_title_leaves_the_files_well_formed():
    title = ["--k", "2", "--title", "a\x01b\x0bc"]
    assert main(["run", "kmeans", "数据.csv", *title, "--image", "t.svg", "--report", "t.docx"]) == 0
    assert ElementTree.parse("t.svg").find(f"{SVG}title").text == "a b c"
    assert docx.Document("t.docx").core_properties.title == "a b c"


def test_memberships_have_a_column_for_each_k_that_is_no_feature_when_reopened():
    run("--k 2 --memberships out.csv --k-range 2-3")
    table = read_table("out.csv")
    assert table.find("CLU2_1").numbers.tolist() == [1, 1, 1, 2, 2, 2]
    assert sorted(set(table.find("CLU3_1").numbers)) == [1, 2, 3]
    assert Role.FEATURE not in {column.role for column in table.columns[-2:]}
    assert main(["run", "dbscan", "数据.csv", "--memberships", "out.csv"]) == 2


def test_the_evidence_is_printed_as_text_and_as_json(capsys, tmp_path):
    run("--k 2 --evidence --sklearn-script out.py")
    assert re.search(r"^2 .*\*.*^k = 2 has the most support.*^Linkage", capsys.readouterr().out, re.S | re.M)
    assert "scipy.cluster.hierarchy" in (tmp_path / "out.py").read_text("utf-8")
    run("--k 2 --evidence --json")
    assert json.loads(capsys.readouterr().out)["evidence"]["k"]["preferred"]["silhouette"] == 2
