import io
import re
from html.parser import HTMLParser

import docx
import pytest
from PIL import Image

from cluster_gui.files.writing.report import Grid, Heading, Listing, Paragraph, Picture, Report, write_report

HOSTILE = '<script>&amp;"{{ 1 }} 簇\x00\udc80'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text.strip())


@pytest.fixture
def report():
    png = io.BytesIO()
    Image.new("RGB", (40, 20)).save(png, "PNG")
    grid = Grid(HOSTILE, [HOSTILE, "n"], [[HOSTILE, "1"], ["b", "2"]], lit={(1, 1)}, colors={1: 0x0072B2})
    blocks = [
        Heading(HOSTILE),
        Paragraph(HOSTILE),
        Listing([HOSTILE]),
        Picture(HOSTILE, png.getvalue(), 2),
        grid,
    ]
    return Report(HOSTILE, HOSTILE, "zh-CN", blocks)


def test_the_page_stands_alone_and_keeps_text_as_text(report, tmp_path):
    write_report(tmp_path / "r.html", report)
    page = Page(tmp_path / "r.html")
    assert page.texts.count(HOSTILE[:-2]) == 11
    assert not {"script", "link"} & {tag for tag, _ in page.tags}
    links = [value for _, given in page.tags for name, value in given.items() if name in ("src", "href")]
    assert [re.match(r"#|data:image/png", link)[0] for link in links] == ["#", "data:image/png"]
    assert page.tags[-1] == ("td", {"class": "lit"})


def test_the_word_document_has_styles_a_table_and_a_picture(report, tmp_path):
    write_report(tmp_path / "r.docx", report)
    document, text = docx.Document(tmp_path / "r.docx"), HOSTILE[:-2] + "  "
    styles = [each.style.name for each in document.paragraphs if each.text == text]
    assert styles == ["Title", "Note", "Heading 1", "Normal", "List Number", "Caption", "Caption"]
    (table,), (picture,) = document.tables, document.inline_shapes
    assert [[cell.text for cell in row.cells] for row in table.rows] == [
        [text, "n"],
        [text, "1"],
        ["● b", "2"],
    ]
    lit = table.cell(2, 1).paragraphs[0]
    assert (lit.style.name, lit.runs[0].bold) == ("Table Figures", True)
    assert (picture.width.inches, picture.height.inches) == (2, 1)


def test_a_wide_table_is_cut_into_parts_that_fit_and_lose_nothing():
    names = [f"x{number}" for number in range(40)]
    rows = [
        [name, *(f"{down}.{across}" * (across <= down) for across in range(40))]
        for down, name in enumerate(names)
    ]
    parts = list(Grid("D", ["", *names], rows, lit={(30, 26)}).parts())
    assert [part.caption for part in parts] == ["D", "", "", ""]
    assert all(sum(part.widths) <= 1.001 and all(any(row[1:]) for row in part.rows) for part in parts)
    found = {
        (row[0], name): cell
        for part in parts
        for row in part.rows
        for name, cell in zip(part.header[1:], row[1:], strict=True)
        if cell
    }
    assert found == {
        (f"x{down}", f"x{across}"): f"{down}.{across}" for down in range(40) for across in range(down + 1)
    }
    assert [part.rows[row][column] for part in parts for row, column in part.lit] == ["30.25"]


def test_long_text_wraps_rather_than_cuts_the_table():
    grid = Grid("", ["Cluster", "Size", "Members"], [["名" * 200, "12", "x1, " * 500]], words=(0, 2))
    assert len(list(grid.parts())) == 1
