"""The templates that put words into a sentence. Any other template is dropped.

Names are in lower case, with spaces for underscores. Names that share a renderer are separated by
`|`. Most are the English Wikipedia's names, and other wikis share many of them.
"""

from nerpipe.sources.wiki.wikitext.formulas import superscript
from nerpipe.sources.wiki.wikitext.gaps import UNKNOWN
from nerpipe.sources.wiki.wikitext.templates import centuries, dates, quantities, words
from nerpipe.sources.wiki.wikitext.templates.call import Renderer
from nerpipe.sources.wiki.wikitext.templates.quantities import group_digits, money
from nerpipe.sources.wiki.wikitext.templates.words import argument, joined, pattern

_TABLE: dict[str, Renderer] = {
    # Styling around text
    "nowrap|nobr|nobreak|no wrap|nobold|noitalic|small|smaller|midsize|big|large|larger": argument(
        1
    ),
    "em|strong|var|mvar|math|code|mono|samp|kbd|sub|smsub|u|underline|overline|bold": argument(1),
    "sc|smallcaps|small caps|smallcaps all|sc2|nocaps|abbr|tooltip|abbrlink|dfn": argument(1),
    "not a typo|proper name|as written|visible anchor|vanchor|lc|uc|lcfirst|ucfirst": argument(1),
    "cnspan|citation needed span|cn span|clarify span|center|centre": argument("text", 1),
    "color|colour|font color|fontcolor|resize|font": words.last_argument,
    "sup|smsup": lambda call: superscript(call[1]),
    "sic|linktext|chem|chem2|gaps": joined(""),
    "key press|keypress": joined("+"),
    "angbr|angle bracket|vr|grapheme": pattern("⟨$1⟩"),
    "gloss|gcl": pattern("‘$1’"),
    # Links
    "w|sort": argument(2, 1),
    "ill|illm|interlanguage link|interlanguage link multi|link-interwiki": words.interlanguage_link,
    "flag|flagu|flagcountry|flag country|nft": argument("name", 1),
    "sortname|mp|mpl": pattern("$1 $2"),
    "uscity": pattern("$1, $2"),
    "section link|slink": joined(" § "),
    "pagename|fullpagename|basepagename": lambda call: call.page.title,
    # Other languages
    "lang|rtl-lang|script|langx|native name|wikt-lang": argument("text", 2),
    "transl|translit|transliteration|tlit": words.transliteration,
    "nihongo|nihongo3|nihongo krt": words.japanese,
    "zh|lang-zh": words.chinese,
    "korean": argument("hangul", 1),
    "lit|literally|literal translation": pattern("lit. ‘$1’"),
    "ipa|ipa2|ipalink|ipa link|ipablink|ipaslink|unicode|polytonic|iast|pie|nihongo2": argument(1),
    "arabdin|arabiyyah|ar|nq|nastaliq|semxlit|hayeren|ivrit|hebrew|cyrl|grc-transl": argument(1),
    "audio|audio-nohelp": words.spoken_word,
    # Quotations and lists
    "quote|blockquote|cquote|quotation|bquote|poem quote|poemquote": words.quotation,
    "rquote": pattern("<p>$2</p>"),
    "hlist": joined(", "),
    "ubl|unbulleted list|bulleted list|blist|ordered list": words.list_items,
    "plainlist|plain list|flatlist|columns-list|column-list|block indent": words.block,
    # Numbers and measures
    "convert|cvt|unité|nombre": quantities.convert,
    "formatnum|format price|formatprice|nts|num|number": lambda call: group_digits(call[1]),
    "val": quantities.value,
    "frac|sfrac|fraction|tfrac": quantities.fraction,
    # With no argument, {{e}} is the French ordinal ending, as in "2{{e}}".
    "e|x10^": lambda call: f"×10{superscript(call[1])}" if call[1] else "e",
    "10^": lambda call: f"10{superscript(call[1])}",
    "sn|scinote": lambda call: f"{call[1]}×10{superscript(call[2])}",
    "sqrt|radic": pattern("√$1"),
    "height": quantities.height,
    "percentage": quantities.percentage,
    "pop density": quantities.density,
    "railgauge|rail gauge|track gauge|rn|tmath": argument(1),
    "coord|coor d|coor dm|coor dms": quantities.coordinates,
    "nuclide|nuclide2": lambda call: f"{call[1]}-{call[2]}",
    "music": words.music_symbol,
    # Money
    "currency": quantities.currency,
    "us$|usd": money("US$"),
    "a$|aud": money("A$"),
    "ca$|cad": money("CA$"),
    "nz$|nzd": money("NZ$"),
    "hk$|hkd": money("HK$"),
    "gbp|£": money("£"),
    "eur|euro|€": money("€"),
    "jpy|yen|¥|cny": money("¥"),
    "inr|inrconvert|indian rupee|₹": money("₹"),
    "inflation|inflation-year|inflation/year|to usd|#expr": lambda call: UNKNOWN,
    # Dates
    "as of|asof": dates.as_of,
    "birth date|death date|start date|end date|dob|dts|film date": dates.year_month_day,
    "birth date and age|bda|death date and age|dda|start date and age": dates.year_month_day,
    "date|date-": dates.as_written,
    "birth-date|death-date|birth year and age|death year and age|wc|ec2": argument(1),
    "oldstyledate|oldstyledatedy": dates.old_style_date,
    "age|age in years": dates.age,
    "currentyear|year": dates.current("{year}"),
    "currentmonthname": dates.current("{month}"),
    "currentday": dates.current("{day}"),
    "circa|c.|ca|ca.": lambda call: f"c. {'–'.join(call.unnamed)}".strip(),
    "fl|fl.|floruit": lambda call: f"fl. {'–'.join(call.unnamed)}".strip(),
    "reign|r.": lambda call: f"r. {'–'.join(call.unnamed)}".strip(),
    "bce": pattern("$1 BCE"),
    "ce": pattern("$1 CE"),
    "s|s-|-s|-s-|s mini|s mini-|-s mini|-s mini-|siècle|siglo": centuries.century,
    "s2|s2-|-s2|-s2-|sp|sp-|-sp|-sp-": centuries.centuries,
    # The commonest templates of the French Wikipedia
    "er|re|ème": lambda call: call.name,
    "citation|citation étrangère": centuries.quoted_words,
    "nb|petites capitales|pc|abréviation|abréviation discrète": argument(1),
    "langue": argument("texte", 2),
    "lien": argument("texte", "fr", 1),
    "date de naissance|date de décès": lambda call: " ".join(call[n] for n in (1, 2, 3) if call[n]),
    "av jc|av. j.-c.|avjc": pattern("$1 av. J.-C."),
    "n°|numéro": pattern("nº $1"),
    "mme|mlle|dr": lambda call: call.name.capitalize(),
    # Ships
    "hms|uss|ss|mv|ms|rms|sms|hmas|hmcs|hmnzs|usns|uscgc|ins|rv|ps": words.prefixed_ship,
    "ship": words.ship,
    "sclass|sclass2|sclass-|sclass2-": pattern("$1-class $2"),
    "ov": pattern("OV-$1"),
    # Identifiers and citations that are read as part of the sentence
    "nyse|nasdaq|lse|tsx|tyo|asx|isbn|issn|oclc|omim": words.labelled_by_name,
    "oeis|oeis2c|oeis link": argument("id", 1),
    "gbmapping|ec number": argument(1),
    "airport codes": joined(", "),
    "us patent": pattern("U.S. patent $1"),
    "usc|unitedstatescode": pattern("$1 U.S.C. § $2"),
    "ussc": pattern("$1 U.S. $2"),
    "epc article": pattern("Article $1 EPC"),
    "epc rule|epc 1973 rule": pattern("Rule $1 EPC"),
    "pct rule": pattern("Rule $1 PCT"),
    "bibleverse|bibleref": lambda call: " ".join(
        call.unnamed[: 3 if call[1] in ("1", "2", "3") else 2]
    ),
    "cite quran": pattern("Quran $1:$2"),
    "harvtxt": words.author_and_year,
    "harvs": words.named_author_and_year,
    "vol.": pattern("vol. $1"),
    # Wiktionary
    "m|mention|l|link": argument(3, 2),
    "t|t+|cog": argument(2),
    "term": argument(2, 1),
    "der|bor|inh": argument(3),
    "n-g|non-gloss definition|taxlink|vern": argument(1),
    "plural of|alternative form of|alternative spelling of|abbreviation of": words.form_of,
    # Punctuation and symbols. Those that are also markup are written as entities.
    "ndash|en dash|endash|--": pattern("–"),
    "mdash|mdashb|em dash|emdash": pattern("—"),
    "snd|snds|spnd|sndash|spaced ndash|spaced en dash|dash": pattern(" – "),
    "nbsp|space|spaces|thinsp|hsp|ensp|emsp|pad|br|break": pattern("&#32;"),
    "dot|·|middot|•|bull": pattern(" · "),
    "nbhyph": pattern("-"),
    "'|`": pattern("&#39;"),
    "'s": pattern("&#39;s"),
    "' \"|'\"": pattern('&#39;"'),
    "\" '|\"'": pattern('"&#39;'),
    '-"': pattern('"'),
    "=": pattern("&#61;"),
    "!|pipe": pattern("&#124;"),
    "okina": pattern("ʻ"),
    "pm|plusminus": pattern("±$1"),
    "times": pattern("×"),
    "minus": pattern("−"),
    "pi": pattern("π"),
    "phisymbol": pattern("φ"),
    "deg": pattern("°"),
    "eqm": pattern("⇌"),
}
_COUNTRIES = {
    "usa": "United States", "uk": "United Kingdom", "gbr": "United Kingdom", "can": "Canada",
    "aus": "Australia", "nzl": "New Zealand", "irl": "Ireland", "fra": "France", "ger": "Germany",
    "deu": "Germany", "ita": "Italy", "esp": "Spain", "por": "Portugal", "ned": "Netherlands",
    "nld": "Netherlands", "bel": "Belgium", "sui": "Switzerland", "aut": "Austria", "pol": "Poland",
    "swe": "Sweden", "nor": "Norway", "den": "Denmark", "fin": "Finland", "rus": "Russia",
    "ukr": "Ukraine", "blr": "Belarus", "tur": "Turkey", "isr": "Israel", "egy": "Egypt",
    "ind": "India", "pak": "Pakistan", "chn": "China", "jpn": "Japan", "kor": "South Korea",
    "bra": "Brazil", "arg": "Argentina", "mex": "Mexico", "rsa": "South Africa",
}  # fmt: skip
_BY_NAME = {name: renderer for names, renderer in _TABLE.items() for name in names.split("|")}
_BY_NAME |= {code: pattern(country) for code, country in _COUNTRIES.items()}
_BY_PREFIX: dict[str, Renderer] = {
    "lang-": argument("text", 1),
    "script/": argument(1),
    "zh-": words.chinese,
    "ipa-": words.phonetic_spelling,
}
_PREFIXES = tuple(_BY_PREFIX)


def find_renderer(name: str) -> Renderer | None:
    renderer = _BY_NAME.get(name)
    if renderer is None and name.startswith(_PREFIXES):
        return next(_BY_PREFIX[prefix] for prefix in _PREFIXES if name.startswith(prefix))
    return renderer or centuries.named_by_numeral(name)
