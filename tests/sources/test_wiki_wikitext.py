import random
import re
from datetime import datetime
from pathlib import Path

import pytest

from nerpipe.sources.wiki.wikitext.cleaner import clean_wikitext
from nerpipe.sources.wiki.wikitext.templates.table import _BY_NAME, _TABLE


def clean(wikitext):
    return clean_wikitext(wikitext, title="Barn owl", revised=datetime(2020, 6, 1))


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("{{convert|80|m|ft}}", "80 m"),
        ("{{Convert|12000|km2|sqmi|abbr=on}}", "12,000 km²"),
        ("{{cvt|5|to|6|C|F|0}}", "5 to 6 °C"),
        ("{{convert|5|-|6|mi}}", "5–6 mi"),
        ("{{convert|6|ft|2|in|m}}", "6 ft 2 in"),
        ("{{convert|80|m|0}}", "80 m"),
        ("{{convert|3|e6acre|ha}}", "3 million acres"),
        ("{{formatnum:4200}}", "4200"),
        ("{{formatnum: 1234567.5}}", "1,234,567.5"),
        ("{{frac|1|3|4}}", "1 3/4"),
        ("{{sfrac|2}}", "1/2"),
        ("{{val|6.2|0.1|e=-3|u=m|up=s}}", "6.2±0.1×10⁻³ m/s"),
        ("{{US$|2 billion}}", "US$2 billion"),
        ("{{currency|50000|NOK}}", "50,000 NOK"),
        ("{{percentage|1|8|1}}", "12.5%"),
        ("{{coord|51|30|N|0|7|W|type:city}}", "51°30′N 0°7′W"),
        ("{{chem|H|2|O}}", "H2O"),
        ("{{w|tidal power}}", "tidal power"),
        ("{{w|Tidal power|tides}}", "tides"),
        ("{{lang|fr|pont}}", "pont"),
        ("{{lang-de|Brücke|links=no}}", "Brücke"),
        ("{{transl|ar|DIN|qamar}}", "qamar"),
        ("{{nihongo|owl|梟|fukurō}}", "owl (梟, fukurō)"),
        ("{{nihongo||梟|fukurō}}", "梟 (fukurō)"),
        ("{{zh|c=月|p=yuè}}", "月, yuè"),
        ("{{IPA-de|tʃ|}}", "[tʃ]"),
        ("{{ill|Anna Berg|de}}", "Anna Berg"),
        ("{{ill|de|Anna Berg}}", "Anna Berg"),
        ("{{HMS|Heron|1804|6}}", "HMS Heron"),
        ("{{USS|Heron|AM-10|2}}", "Heron"),
        ("{{ship|French frigate|Aigle|1780}}", "French frigate Aigle"),
        ("{{flagicon|Peru}} {{flag|Peru}} and {{FRA}}", "Peru and France"),
        ("{{as of|2017|5|lc=y}}", "as of May 2017"),
        ("{{As of|2017|5|4|df=US}}", "As of May 4, 2017"),
        ("{{birth date|1950|03|09}}", "9 March 1950"),
        ("{{date|2019-03-04|dmy}}", "2019-03-04"),
        ("{{age|1950|6|2}} in {{CURRENTYEAR}}", "69 in 2020"),
        ("{{plural of|en|owl}}, from {{m|la|ulula}}", "plural of owl, from ulula"),
        ("{{Audio|ulm.ogg|Ulm}} ({{Audio|ulm.ogg|listen}})", "Ulm"),
        ("{{circa|1400}}", "c. 1400"),
        ("{{PAGENAME}}", "Barn owl"),
        ("{{harvtxt|Berg|1921}}", "Berg (1921)"),
        ("1914{{ndash}}18{{snd}}so{{nbsp}}long", "1914–18 – so long"),
        ("''Heron''{{'s}}", "Heron's"),
        ("{{nowrap|1=x = [[Mass|m]] {{small|{{convert|2|kg}}}}}}", "x = m 2 kg"),
        ("{{ Template:No_wrap <!-- why -->\n| both }}", "both"),
        ("[[tidal power]]s and [[Wind power|wind]]", "tidal powers and wind"),
        ("[[Orbit: A Novel]] or [[CSI: Miami]]", "Orbit: A Novel or CSI: Miami"),
        ("[[wikt:owl]], [[:de:Eulen|Eulen]], [[:Category:Owls]]", "owl, Eulen, Owls"),
        ("[https://example.org/a?b=c the ''site'']", "the site"),
        ("'''''bold''''' ''Orbit'''s '''owl'''s", "bold Orbit's owls"),
        ('<span style="color:red">red</span><br/>sky', "red sky"),
        ("10<sup>6</sup> CO<sub>2</sub> 4<sup>th</sup>", "10⁶ CO2 4th"),
        (r"<math>\alpha^2 \le \frac{1}{n}</math>", "α² ≤ 1/n"),
        ("Salt&nbsp;&amp; Ash&#33; R&D &copy", "Salt & Ash! R&D &copy"),
        ("<nowiki>{{a}} [[b]] <ref></nowiki>", "{{a}} [[b]] <ref>"),
        ("malloc() if a < b and c > d [sic]", "malloc() if a < b and c > d [sic]"),
    ],
)
def test_what_a_reader_sees_stays_in_the_sentence(markup, shown):
    assert clean(f"It is {markup} here.") == f"It is {shown} here."


@pytest.mark.parametrize(
    "markup",
    [
        "[[File:O.jpg|thumb|90px]]",
        "[[image:O.jpg|thumb|An [[owl]] at [http://example.org dusk]]]",
        "[[Fichier:O.jpg|vignette|Une [[chouette]]]]",
        "[[de:Eulen]]",
        "[[zh-min-nan:Niau]]",
        "[[Category:Owls|Barn]]",
        "[http://example.org]",
        "<ref>Berg, {{cite book|title=Owls}}</ref>",
        '<REF name="a" /><ref name=b/ >',
        "<ref>Lines\n\nof a note</ref>",
        "<!-- a {{ <ref> remark\n\n-->",
        "{{citation needed|date=May 2020}}",
        "{{efn|A {{convert|1|m}} note.}}",
        "{{#if:{{{1|}}}|a|b}}",
        "{{{parameter}}}",
        "__NOTOC__{{DEFAULTSORT:Owl}}",
        r"<math>\int_0^1 f</math>",
        "<gallery>\nFile:O.jpg|An owl\n</gallery>",
    ],
)
def test_markup_leaves_no_residue(markup):
    assert clean(f"Owls {markup} hunt {markup}, at night.{markup}") == "Owls hunt, at night."


@pytest.mark.parametrize(
    "block",
    [
        "{{Infobox bird\n| name = [[Owl]]\n| size = {{convert|30|cm}}\n}}",
        '{| class="wikitable"\n! Name\n|-\n| Owl\n\nmore\n{|\n| inner\n|}\nouter\n|}',
        ":{|\n| indented\n|}",
        "<table><tr><td>Owl<table><tr><td>inner</table>outer</td></tr></table>",
        "{{table start}}\n|-\n! Name\n| Owl\n|}",
        "<syntaxhighlight lang=c>\nint owls;\n</syntaxhighlight>",
        " x := x + 1",
        "[[De:Eulen]]",
        "----",
    ],
)
def test_blocks_that_are_not_prose_are_dropped(block):
    assert clean(f"Before.\n{block}\nAfter.") == "Before.\n\nAfter."


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("Ulm ({{IPAc-en|U|l|m}}) is old.", "Ulm is old."),
        ("Ulm ({{IPA-de|Ulm}}; founded 850) is old.", "Ulm (founded 850) is old."),
        ("Ulm (German: {{IPA-de|Ulm}}, {{respell|OOLM}}), a city.", "Ulm, a city."),
        ("Ulm (pronounced {{IPAc-en|U}} or {{IPAc-en|O}}) is old.", "Ulm is old."),
        ("Ulm, pronounced {{IPAc-en|U}}, is old.", "Ulm is old."),
        ("Ulm ({{IPA-de|U}}; a city (old)) lies south.", "Ulm (a city (old)) lies south."),
        ("Hull (York, UK<ref>a</ref>) is wet.", "Hull (York, UK) is wet."),
        ("It cost $5 (${{inflation|US|5|1900}} in {{CURRENTYEAR}}).", "It cost $5."),
        ("Owls hunt.<ref>a</ref>,<ref>b</ref> Mice hide.", "Owls hunt. Mice hide."),
        ("Red<ref>a</ref>, {{flagicon|Peru}} white, {{x}}, blue.", "Red, white, blue."),
        ("... and so<ref>a</ref> on , it ends .", "... and so on, it ends."),
        ("Kinds: {{x}}, barn, snowy.", "Kinds: barn, snowy."),
        ("It runs on {{icon}} .NET now.", "It runs on .NET now."),
    ],
)
def test_punctuation_closes_over_what_was_dropped(markup, text):
    assert clean(markup) == text


def test_paragraphs_headings_and_list_items_are_separated_by_blank_lines():
    wikitext = (
        "One\n<!-- note -->\nparagraph.\n\n\nAnother.\n== Diet ==<!-- x -->\n* mice\n** voles\n"
        "# first\n; Term : meaning\nHe said:{{quote|Hoot.|An owl}}\n'''#Owls''' is a tag."
    )
    assert clean(wikitext).split("\n\n") == [
        "One paragraph.",
        "Another.",
        "Diet",
        "mice",
        "voles",
        "first",
        "Term",
        "meaning",
        "He said:",
        "Hoot.",
        "#Owls is a tag.",
    ]


@pytest.mark.parametrize(
    "heading", ["References", "See Also", "Notes, references, and sources", "Weblinks"]
)
def test_back_matter_is_dropped_with_its_subsections_and_no_more(heading):
    wikitext = f"Lead.\n== {heading} ==\n* Berg\n=== Books ===\n* Owls\n== Legacy ==\nMuch."
    assert clean(wikitext) == "Lead.\n\nLegacy\n\nMuch."


def test_a_subsection_on_sources_is_prose():
    assert clean("== Course ==\n=== Sources ===\nSprings.") == "Course\n\nSources\n\nSprings."


def test_a_heading_with_nothing_left_beneath_it_is_dropped():
    assert clean("Lead.\n== Results ==\n{|\n| 1\n|}\n== Life ==\nLong.") == "Lead.\n\nLife\n\nLong."


UNBALANCED = [
    "{{cite web|title=Owls",
    "{{cite web|title=Owls}",
    "{{Infobox\n| name = Owl",
    "{{nowrap|",
    "}}",
    "[[",
    "[[File:O.jpg|thumb|An owl",
    "]]",
    "[http://example.org",
    "<ref>Berg",
    "<!-- remark",
    "<nowiki>",
    r"<math>\frac",
    "<gallery>\nFile:O.jpg|An owl",
    "<poem>",
    "<div>",
    "\n{|\n| cell",
    "<table><tr><td>cell",
    "'''",
]


@pytest.mark.parametrize("fault", UNBALANCED)
def test_unbalanced_markup_does_not_swallow_the_article(fault):
    rest = "An [[owl]] flew {{convert|8|m}}.<ref>Berg</ref>\n{|\n| cell\n|}\nThe end."
    assert clean(f"Start. {fault}\n\n{rest}") == "Start.\n\nAn owl flew 8 m.\n\nThe end."


@pytest.mark.parametrize("fault", [*UNBALANCED, "<ref>\n", "(", "{{x}},", "=", "<b ", "[", "\n "])
def test_a_page_full_of_unbalanced_markup_is_read_to_its_end(fault):
    # At this size, a step that took quadratic time would stall the suite.
    assert clean(f"a{fault * 30_000}</ref>}}}}\n\nThe end.").endswith("The end.")


def test_deep_nesting_does_not_overflow_the_stack():
    assert clean("Start. " + "{{nowrap|" * 5000 + "}}" * 5000 + " End.") == "Start. End."


def test_the_examples_in_the_docs_hold():
    page = (Path(__file__).parents[2] / "docs" / "wikipedia.md").read_text(encoding="utf-8")
    examples = re.findall(r"^\| `([^`]*[{<][^`]*)` \| (.*) \|$", page, re.MULTILINE)
    assert examples
    for markup, text in examples:
        assert clean(markup.replace("\\|", "|")) == text


def test_no_template_is_listed_twice():
    names = [name for names in _TABLE for name in names.split("|")]
    assert len(names) == len(set(names))


def test_every_template_survives_odd_arguments():
    odd = ["", "0", "-", "²", "1e999", "nan", "9" * 5000, "to", "df=us", "2=x", "9" * 30, "[["]
    generator = random.Random(0)
    for name in _BY_NAME:
        for count in (0, 1, 2, 2, 3, 3, 4, 6):
            call = "|".join([name, *generator.choices(odd, k=count)])
            text = clean(f"{{{{{call}}}}}\n\nThe end.")
            assert text.endswith("The end.")
            assert not {"\0", "\x01"} & set(text)
