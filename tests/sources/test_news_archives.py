"""Exports of Nexis, Factiva and Europresse, with invented news."""

import io
from datetime import date

import docx
import pytest

TEXT = "The invented mill turned all night.\n\nSource: the miller said so."
NEXIS_CLASSIC = """
Download Request: All Documents: 1-2
Time Of Request: Friday, March 8, 2024  10:00:00

                    1 of 2 DOCUMENTS

                  Coast Gazette

                March 4, 2024 Monday
                    Edition 1;

Mill turns
again

BYLINE: Ann Example

LENGTH: 11 words

The invented mill turned
all night.

Source: the miller said so.

GRAPHIC: The mill at dusk.

LOAD-DATE: March 9, 2024

LANGUAGE: ENGLISH

          Copyright 2024 Coast Gazette
               All Rights Reserved

                    Dokument 2 von 2

                  Hill Post

                Dienstag 5. März 2024

Mill stops

LÄNGE: 3 Wörter

Invented, it stopped.

UPDATE: 9. März 2024
"""
NEXIS_UNI = """Date and Time: Friday, March 8, 2024 10:00:00 AM CET
Job Number: 1
Documents (2)
1. Mill turns again
2. Mill stops

Mill turns again
Coast Gazette
March 4, 2024 Monday 10:15 AM GMT

Copyright 2024 Coast Gazette All Rights Reserved
Section:\xa0NEWS; Pg. 4
Byline:\xa0Ann Example
Body

The invented mill turned all night.
Source: the miller said so.
Graphic
The mill at dusk.
Classification
Language:\xa0ENGLISH
Load-Date:\xa0March 9, 2024
End of Document
Mill stops
Hill Post
5 maart 2024 dinsdag
Copyright 2024 Hill Post
Length:\xa03 words
Body
Invented, it stopped.
Load-Date:\xa0March 9, 2024
End of Document
"""
FACTIVA = """<html><body><div id="article-1" class="article"><div class="article enArticle"><table>
<tr><td><b>HD</b>&nbsp;</td><td><span class="enHeadline">Mill <b>turns</b> again</span></td></tr>
<tr><td><b>BY</b></td><td>Ann Example</td></tr><tr><td><b>PD</b></td><td>4 March 2024</td></tr>
<tr><td><b>SN</b></td><td>Coast Gazette</td></tr>
<tr><td><b>LP</b></td><td><p>The invented mill turned all night.</p></td></tr>
<tr><td><b>TD</b></td><td><p>Source: the miller said so.</p></td></tr>
<tr><td><b>AN</b></td><td>Document COAST00020240304ek3400001</td></tr></table></div></div>
<div id="article-2" class="lastarticle"><div class="article frArticle"><div>News</div>
<div id="hd"><span class="frHeadline">Mill stops</span></div><div>3 mots</div><div>5 mars 2024</div>
<div>09:30</div><div>Hill Post</div><div>HILL</div><div>Copyright 2024</div>
<p class="articleParagraph frarticleParagraph">Invented, it stopped.</p>
<p>Document HILL000020240305ek3500002</p></div></div></body></html>"""
EUROPRESSE = """<html><body><article><header>
<span class="DocPublicationName">Coast Gazette, no. 512</span>
<span class="DocHeader">Économie, lundi 4 mars 2024 - 11 mots, p. 3</span>
<div class="titreArticle"><p class="titreArticleVisu">Mill <mark>turns</mark> again</p></div>
<div class="docAuthors">Ann Example</div></header>
<section><div class="DocText clearfix"><div class="docOcurrContainer">
<p>The invented mill turned all night.</p><p>Source: the miller said so.</p></div></div></section>
<footer><div class="publiC-lblNodoc">news·20240304·CG·1</div></footer></article>
<article><span class="DocPublicationName">Hill Post</span><div class="titreArticle">Mill stops</div>
<div class="DocText clearfix"><p>Invented, it stopped.</p></div>
<div class="publiC-lblNodoc">web·20240305·HP·2</div></article></body></html>"""


def as_docx(text):
    document, saved = docx.Document(), io.BytesIO()
    for line in text.splitlines():
        document.add_paragraph(line)
    document.save(saved)
    return saved.getvalue()


EXPORTS = {
    "classic.txt": NEXIS_CLASSIC,
    "windows.TXT": "\ufeff" + NEXIS_CLASSIC.replace("\n", "\r\n"),
    "classic.html": "<html><p>"
    + NEXIS_CLASSIC.replace("\n\n", "</p><p>").replace("day\n", "day<br>"),
    "uni.txt": NEXIS_UNI,
    "uni.DOCX": as_docx(NEXIS_UNI),
    "factiva.html": FACTIVA,
    "europresse.HTML": EUROPRESSE,
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_each_article_with_its_date_headline_and_outlet(read, name):
    records = read(name, EXPORTS[name])
    assert [(r.title, r.meta["outlet"], r.published, r.text) for r in records] == [
        ("Mill turns again", "Coast Gazette", date(2024, 3, 4), TEXT),
        ("Mill stops", "Hill Post", date(2024, 3, 5), "Invented, it stopped."),
    ]
    assert records[0].meta["author"] == "Ann Example"


def test_a_monthly_keeps_its_article_and_says_that_it_has_no_day(read):
    first, _, notice = read("a.txt", NEXIS_CLASSIC.replace("March 4, 2024 Monday", "March 2024"))
    assert (first.published, first.meta["outlet"], first.text) == (None, "Coast Gazette", TEXT)
    assert "can't be read" in notice.message


@pytest.mark.parametrize("line", ["1 of 2 DOCUMENTS", "End of Document"])
def test_such_a_line_in_another_text_changes_nothing(read, line):
    text = f"An invented note.\n\n{line}\n\nIt goes on."
    assert [record.text for record in read("a.txt", text)] == [text]


def test_an_export_that_is_not_split_is_announced(read):
    _, notice = read("a.txt", "Invented.\nProQuest document ID: 1\n" * 3)
    assert "an export of 3 articles" in notice.message
