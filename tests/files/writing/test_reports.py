import io
import re
import zipfile
from dataclasses import replace
from html.parser import HTMLParser

import docx
import numpy as np
import pytest
from PIL import Image

from cluster_gui.core.sheet import Field, Sheet, listing, number_field
from cluster_gui.files.writing import write_report
from cluster_gui.files.writing.report import Heading, Listing, Paragraph, Picture, Report, parts, widths
from cluster_gui.methods.steps import StepTable
from cluster_gui.summary.sheets import step_sheet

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
    names = Field(HOSTILE, [HOSTILE, "b"].__getitem__, color=[None, 0x0072B2].__getitem__)
    sheet = Sheet(2, [names, replace(number_field("n", np.array([1, 2])), lit={1})], HOSTILE)
    blocks = [
        Heading(HOSTILE),
        Paragraph(HOSTILE),
        Listing([HOSTILE]),
        Picture(HOSTILE, png.getvalue(), 2),
        sheet,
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


def test_headings_wrap_before_a_word_in_a_cell_is_broken():
    def sheet(headings):
        return listing("T", ["Feature", *headings], [["NumCatalogPurchases", *[0.5] * len(headings)]])

    crowded = sheet(["Mid-market deal seekers"] * 4)
    assert sum(widths(crowded)) <= 1.001
    assert widths(crowded)[0] == pytest.approx(widths(sheet(["Mid-market deal seekers"]))[0])


def test_a_wide_table_is_cut_into_parts_that_fit_and_lose_nothing():
    names = [f"x{number}" for number in range(40)]
    values = np.where(np.tri(40), np.arange(1, 1601).reshape(40, 40), np.nan)
    cut = list(parts(step_sheet(StepTable("D", names, names, values, lit=[(30, 25)]))))
    assert [part.title for part in cut] == ["D", "", "", ""]
    assert all(sum(widths(part)) <= 1.001 for part in cut)
    assert all(any(part.row(line)[1:]) for part in cut for line in part.lines)
    found = {
        (part.row(line)[0], field.title): field.cell(line)
        for part in cut
        for line in part.lines
        for field in part.fields[1:]
        if field.cell(line)
    }
    assert found == {
        (f"x{down}", f"x{across}"): str(40 * down + across + 1)
        for down in range(40)
        for across in range(down + 1)
    }
    assert [field.cell(line) for part in cut for field in part.fields for line in field.lit] == ["1226"]


def test_long_text_wraps_rather_than_cuts_the_table():
    sheet = listing("", ["Cluster", "Size", "Members"], [["名" * 200, 12, "x1, " * 500]])
    assert len(list(parts(sheet))) == 1


def test_word_opens_it_in_its_own_mode_with_chinese_fonts(report, tmp_path):
    write_report(tmp_path / "r.docx", report)
    with zipfile.ZipFile(tmp_path / "r.docx") as package:
        settings, styles = (package.read(f"word/{part}.xml").decode() for part in ("settings", "styles"))
    assert re.search(r'"compatibilityMode"[^>]*w:val="(\d+)"', settings)[1] == "15"
    assert re.search(r'<w:themeFontLang[^>]*w:eastAsia="zh-CN"', settings)
    defaults = styles.partition("</w:docDefaults>")[0]
    assert re.findall(r'w:eastAsia\w*="([^"]+)"', defaults) == ["SimSun", "zh-CN"]
