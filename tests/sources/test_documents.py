"""DOCX, PDF and Markdown, with invented text."""

import io
import zipfile
from datetime import date

import docx
import pytest
from docx.oxml import parse_xml
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from nerpipe.errors import SourceError
from nerpipe.sources import extras, limits
from nerpipe.sources.records import Rejected

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
LEFT = [
    "The invented harbour board built a tidal tur-",
    "bine beside the old mill, and a wind-powered",
    "pump for the marsh. The pump is also wind-",
    "powered in winter, when the ferry of the North-",
]
RIGHT = [
    "West line stays in port and the long sea wall",
    "takes the weight of the storms that come with",
    "the spring tides, as the engineers of the harbour",
    "board had always hoped that it would do for the",
]
PROSE = (
    "The invented harbour board built a tidal turbine beside the old mill, and a wind-powered pump "
    "for the marsh. The pump is also wind-powered in winter, when the ferry of the North-West line "
    "stays in port and the long sea wall takes the weight of the storms that come with the spring "
    "tides, as the engineers of the harbour board had always hoped that it would do for the town."
)


def pdf(*pages, **options):
    """A page is a list of (x, y, text), or None for a scanned one."""
    saved = io.BytesIO()
    canvas = Canvas(saved, **options)
    for lines in pages:
        canvas.setFont("Helvetica", 10)
        if lines is None:
            canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 595, 842)
        for line in lines or []:
            canvas.drawString(*line)
        canvas.showPage()
    canvas.save()
    return saved.getvalue()


def word_file(build):
    document, saved = docx.Document(), io.BytesIO()
    build(document)
    document.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("by_row", [False, True])
def test_a_pdf_is_read_down_its_columns_without_its_furniture(read, by_row):
    columns = [
        (x, 700 - 12 * row, line)
        for x, lines in [(60, LEFT), (300, RIGHT)]
        for row, line in enumerate(lines)
    ]
    if by_row:
        columns.sort(key=lambda line: -line[1])
    title = (150, 740, "A Title That Stands Across Both Columns Of The Page")

    def furniture(number):
        return [(60, 810, f"Harbour Review 12, page {number}"), (290, 30, f"- {number} -")]

    [record] = read(
        "Mills.pdf", pdf([*furniture(1), title, *columns], [*furniture(2), (60, 740, "town.")])
    )
    assert (record.title, record.text) == ("Mills", f"{title[2]}\n\n{PROSE}")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pdf(None, None), "pictures.*ocrmypdf"),
        (pdf([(60, 700, "Secret.")], encrypt="salt"), "locked by a password"),
        (pdf([(60, 700, "Cut.")])[:600], "cut off or corrupt"),
    ],
    ids=["scanned", "locked", "cut"],
)
def test_an_unreadable_pdf_is_named_and_spares_its_archive(read, content, message):
    with pytest.raises(SourceError, match=rf"a\.pdf: .*{message}"):
        read("a.pdf", content)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a.pdf", content)
        archive.writestr("b.txt", "Invented.")
    rejected, record = read("all.zip", packed.getvalue())
    assert isinstance(rejected, Rejected) and (rejected.position, record.text) == (
        "a.pdf",
        "Invented.",
    )


def test_wide_spaces_of_justified_lines_are_no_columns(read):
    rows = [
        [(60, "with"), (110, "invented"), (180, "words")],
        [(60, "that"), (115, "stand"), (186, "apart")],
    ]
    words = [(x, 688 - 12 * number, word) for number, row in enumerate(rows) for x, word in row]
    [record] = read("a.pdf", pdf([(60, 700, "It is a narrow column that is set"), *words]))
    assert record.text == "It is a narrow column that is set with invented words that stand apart"


def test_scanned_pages_among_others_are_announced(read):
    record, notice = read("a.pdf", pdf([(60, 700, "Invented.")], None))
    assert record.text == "Invented." and "1 page(s) have no text to read (2)" in notice.message


def test_a_missing_extra_gives_the_command(read, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    with pytest.raises(SourceError, match=r'a\.pdf: .*pip install "\.\[pdf\]"'):
        read("a.pdf", pdf([]))


def test_a_word_file_gives_what_its_reader_sees(read):
    def build(document):
        document.sections[0].header.paragraphs[0].text = "Running head"
        document.styles.add_style("toc 1", 1)
        document.add_paragraph("Mills\t1", "toc 1")
        document.add_heading("Mills")
        changed = document.add_paragraph("An invented ")._p
        changed.append(parse_xml(f"<w:del {W}><w:r><w:delText>old</w:delText></w:r></w:del>"))
        changed.append(
            parse_xml(f"<w:ins {W}><w:r><w:t>tur</w:t><w:softHyphen/><w:t>bine</w:t></w:r></w:ins>")
        )
        for cell, text in zip(
            document.add_table(1, 2).rows[0].cells, ["wind", "power"], strict=True
        ):
            cell.text = text

    [record] = read("Mills.docx", word_file(build))
    assert record.text == "Mills\n\nAn invented turbine\n\nwind\n\npower"


def test_a_locked_word_file_is_named(read):
    with pytest.raises(SourceError, match=r"a\.docx: .*locked by a password"):
        read("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600))


@pytest.mark.parametrize(
    ("name", "limit"),
    [
        ("a.docx", "MAX_DOCX_TEXT_BYTES"),
        ("a.pdf", "MAX_PDF_CONTENT_BYTES"),
        ("a.pdf", "MAX_PDF_BYTES"),
    ],
)
def test_what_a_document_unpacks_to_has_a_limit(read, monkeypatch, name, limit):
    monkeypatch.setattr(limits, limit, 50)
    content = pdf([(60, 700, "Invented.")]) if name == "a.pdf" else word_file(lambda document: None)
    with pytest.raises(SourceError, match=rf"{name}: .* 50\b"):
        read(name, content)


def test_markdown_gives_its_prose_and_front_matter(read):
    [record] = read(
        "a.md",
        "---\r\ntitle: Mills\r\ndate: 2024-03-04\r\n---\r\n## Invented\n\nA **wind**\n[mill](https://example.org)"
        "[^1] ![photo](a.png) &amp; more.\n\n```\nprint(1)\n```\n\n| a | b |\n|---|---|\n\n- one\n- two\n",
    )
    assert (record.title, record.published) == ("Mills", date(2024, 3, 4))
    assert record.text == "Invented\n\nA wind mill & more.\n\na\n\nb\n\none\n\ntwo"
