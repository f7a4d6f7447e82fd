import pytest

from nerpipe.errors import DamagedSourceError, SourceError
from nerpipe.sources.records import Skipped

TMX = """<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="en-GB"/><body><tu tuid="1"><note>Invented</note>
<tuv xml:lang="EN-GB"><seg>A <bpt i="1">&lt;b&gt;</bpt>wind<ept i="1">&lt;/b&gt;</ept>mill<ph>&lt;br/&gt;</ph>turns.</seg></tuv>
<tuv xml:lang="fr_FR"><seg>Un <hi>moulin</hi> tourne.</seg></tuv></tu>
<tu><tuv lang="de"><seg>Erfunden.</seg></tuv></tu></body></tmx>"""  # noqa: E501
XLIFF_1 = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="mills.html" source-language="en-US" target-language="fr"><body><group>
<trans-unit id="1"><source>A <g id="1">wind</g>mill<x id="2"/>turns.</source>
<seg-source><mrk mtype="seg">A windmill turns.</mrk></seg-source>
<target><mrk mtype="seg">Un <mrk mtype="x-sdl-deleted">four</mrk>{1&gt;moulin&lt;1} tourne.</mrk></target>
<alt-trans><target>Autre.</target></alt-trans></trans-unit>
<trans-unit id="2" translate="no"><source>mill_id</source></trans-unit></group></body></file></xliff>"""
XLIFF_2 = """<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="fr">
<file id="f"><unit id="1"><originalData><data id="d">&lt;b&gt;</data></originalData>
<segment><source>A <pc id="1">wind</pc>mill</source><target>Un moulin</target></segment>
<ignorable><source> </source></ignorable>
<segment><source>turns<ph id="2"/>.</source><target>tourne.</target></segment></unit></file></xliff>"""
FILES = {"a.tmx": TMX.encode("utf-16"), "a.sdlxliff": XLIFF_1, "a.xlf": XLIFF_2, "a.xml": XLIFF_2}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("language", "text"), [("en", "A windmill turns."), ("fr", "Un moulin tourne.")]
)
def test_the_corpus_language_is_read_without_tags(read, name, language, text):
    record, *others = read(name, FILES[name], language=language)
    assert record.text == text
    assert others == [Skipped("other language")] * (name == "a.tmx")


@pytest.mark.parametrize("name", FILES)
def test_a_file_without_that_language_says_which_it_has(read, name):
    with pytest.raises(
        SourceError, match=r"no side in the corpus's language, nl, .*fr.*--language"
    ):
        read(name, FILES[name], language="nl")


def test_a_cut_memory_gives_its_whole_units(write, stream):
    items = stream(write("a.tmx", TMX[: TMX.index("Erfunden")].encode("utf-16")))
    assert next(items).text == "A windmill turns."
    with pytest.raises(DamagedSourceError, match=r"a\.tmx: the XML is cut off"):
        list(items)
