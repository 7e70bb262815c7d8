"""A report as a Word document on A4, with real styles and the three-line tables that journals ask for."""

import io

from docx import Document as new_document
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Cm, Emu, Inches, Pt, RGBColor

from cluster_gui.core.progress import checkpoint
from cluster_gui.core.sheet import Sheet
from cluster_gui.core.text import printable
from cluster_gui.files.writing.report import Heading, Listing, Paragraph, Picture, Report, parts, widths

_PAGE_WIDTH, _PAGE_HEIGHT, _MARGIN = Cm(21), Cm(29.7), Cm(2.5)
_UNBROKEN_ROWS = 20  # A table this short stays on one page.
_LATIN, _SONG, _HEI = "Times New Roman", "SimSun", "SimHei"
_EAST_ASIAN = "zh-CN"  # An English report may hold Chinese names too.
_CURRENT_WORD = "15"  # Under any lower mode, Word opens the file in Compatibility Mode.
_LIT = "E1EDFB"
# Points of size, of space before and of space after; and whether it is bold.
_STYLES = {
    "Normal": (10.5, 0, 6, False),
    "Title": (20, 0, 4, True),
    "Heading 1": (14, 18, 6, True),
    "Heading 2": (11, 12, 3, True),
    "Caption": (9, 6, 4, True),
    "List Number": (10.5, 0, 6, False),
    "Note": (9, 0, 6, False),
    "Figure": (9, 6, 0, False),
    "Table Text": (9, 1, 1, False),
    "Table Figures": (9, 1, 1, False),
    "After Table": (3, 0, 4, False),
}


def word_bytes(report: Report) -> bytes:
    document = _blank(report)
    document.add_paragraph(printable(report.title), "Title")
    if report.subtitle:
        document.add_paragraph(printable(report.subtitle), "Note")
    for place, block in enumerate(report.blocks):
        checkpoint(place / len(report.blocks))
        match block:
            case Heading():
                heading = document.add_heading(printable(block.text), block.level)
                heading.paragraph_format.page_break_before = block.new_page or None
            case Paragraph():
                paragraph = document.add_paragraph(style="Note" if block.note else "Normal")
                if any(isinstance(each, Sheet) for each in report.blocks[place + 1 : place + 2]):
                    paragraph.paragraph_format.keep_with_next = True
                if block.lead:
                    paragraph.add_run(f"{printable(block.lead)} ").bold = True
                paragraph.add_run(printable(block.text))
            case Listing():
                for line in block.lines:
                    document.add_paragraph(printable(line), "List Number")
            case Picture():
                run = document.add_paragraph(style="Figure").add_run()
                run.add_picture(io.BytesIO(block.png), width=Inches(block.inches))
                document.add_paragraph(printable(block.title), "Caption")
            case Sheet():
                for part in parts(block):
                    _add_table(document, part)
    written = io.BytesIO()
    document.save(written)
    return written.getvalue()


def _blank(report: Report) -> Document:
    document = new_document()
    properties, section = document.core_properties, document.sections[0]
    properties.title, properties.language = printable(report.title)[:255], report.language
    properties.author = properties.comments = ""
    section.page_width, section.page_height = _PAGE_WIDTH, _PAGE_HEIGHT
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = _MARGIN
    _set_defaults(document)
    styles = document.styles
    for name, (size, before, after, bold) in _STYLES.items():
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.element.get_or_add_rPr().clear()  # The stock theme's fonts and colors would win over ours.
        style.font.name, style.font.size, style.font.bold = _LATIN, Pt(size), bold
        style.element.rPr.rFonts.set(qn("w:eastAsia"), _HEI if bold else _SONG)
        _add(style.element.rPr, "lang", val="en-US", eastAsia=_EAST_ASIAN)
        layout = style.paragraph_format
        layout.space_before, layout.space_after = Pt(before), Pt(after)
        layout.line_spacing = 1.2 if name == "Normal" else 1.0
    for name in ("Table Text", "Table Figures"):  # Or Chinese and digits would stand on different baselines.
        styles[name].paragraph_format.line_spacing = Pt(12.5)
    for name in ("Caption", "Figure"):
        styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    styles["Figure"].paragraph_format.keep_with_next = True
    styles["Table Figures"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    footer = section.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    _add(footer._p, "fldSimple", instr="PAGE")
    return document


def _set_defaults(document: Document) -> None:
    """Replace the stock template's Word 2010 mode and Japanese fonts, which text typed later would get."""
    settings = document.settings.element
    for mode in settings.xpath("w:compat/w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), _CURRENT_WORD)
    defaults = document.styles.element.xpath("w:docDefaults/w:rPrDefault/w:rPr")[0]
    for language in settings.find(qn("w:themeFontLang")), defaults.find(qn("w:lang")):
        language.set(qn("w:eastAsia"), _EAST_ASIAN)
    defaults.rFonts.attrib.clear()
    for script, font in {"ascii": _LATIN, "hAnsi": _LATIN, "eastAsia": _SONG}.items():
        defaults.rFonts.set(qn(f"w:{script}"), font)


def _add_table(document: Document, sheet: Sheet) -> None:
    if caption := printable(str(sheet.title)):
        document.add_paragraph(caption, "Caption").paragraph_format.keep_with_next = True
    lines = [None, *sheet.lines]  # The header comes first.
    table = document.add_table(len(lines), len(sheet.fields))
    table.alignment, table.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    lengths = [Emu(round(share * (_PAGE_WIDTH - 2 * _MARGIN))) for share in widths(sheet)]
    for column, length in zip(table.columns, lengths, strict=True):
        column.width = length
    for row, line in zip(table.rows, lines, strict=True):
        checkpoint()
        is_header, is_last = line is None, line == lines[-1]
        if is_header:
            _add(row._tr.get_or_add_trPr(), "tblHeader")
        for cell, field, length in zip(row.cells, sheet.fields, lengths, strict=True):
            cell.width = length
            paragraph = cell.paragraphs[0]
            # By its id: a style's name is looked up anew for each cell, which takes ten times as long.
            paragraph._p.style = "TableFigures" if field.is_numeric else "TableText"
            if is_header or (len(lines) <= _UNBROKEN_ROWS and not is_last):
                paragraph.paragraph_format.keep_with_next = True
            if line is not None and field.color and (color := field.color(line)) is not None:
                paragraph.add_run("● ").font.color.rgb = RGBColor(*color.to_bytes(3))
            run = paragraph.add_run(printable(str(field.title) if line is None else field.cell(line)))
            if is_header or line in field.lit:
                run.bold = True
            if is_header or is_last:
                borders = _add(cell._tc.get_or_add_tcPr(), "tcBorders")
                for side, eighths in ({"top": 12, "bottom": 6} if is_header else {"bottom": 12}).items():
                    _add(borders, side, val="single", sz=str(eighths), color="000000")
            if line in field.lit:
                _add(cell._tc.get_or_add_tcPr(), "shd", val="clear", fill=_LIT)
    document.add_paragraph(style="After Table")  # Word would join two tables that touch.


def _add(parent: BaseOxmlElement, tag: str, **attributes: str) -> BaseOxmlElement:
    """For what python-docx has no property for."""
    child = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})
    parent.append(child)
    return child
