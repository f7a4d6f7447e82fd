"""The word lists used to compare names. All are English but a few legal forms and particles."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TITLES = _words(
    """
    adm admiral ambassador attorney capt captain chair chairman chairwoman chancellor chief col
    colonel congressman congresswoman dame doctor dr gen general gov governor herr judge justice
    leader lieutenant lt maj mayor minister miss mme mr mrs ms mx officer president prime prof
    professor rep representative reps rev reverend secretary sen senator sens sergeant sgt sheriff
    sir speaker vice
    """
)
GENERATIONS = _words("jr sr ii iii iv")
LEGAL_FORMS = _words(
    "ag bv co company corp corporation gmbh inc incorporated limited llc llp lp ltd nv plc sa spa"
)
"""An organisation's name means the same with or without one of these at its end."""
KINDS_OF_BODY = _words(
    """
    agency airlines airways association bancorp bank brothers capital center centre college
    communications department electric energy enterprises financial group holdings industries
    institute international management media motor motors news partners petroleum pharmaceuticals
    research resources services systems technologies technology university
    """
)
"""A document may drop these from the end of an organisation's name, once it has given the name."""
PARTS_OF_BODIES = _words(
    """
    board branch bureau caucus commission committee conference corps council democrats division
    foundation office panel republicans staff subcommittee unit
    """
)
"""A name that ends in one of these is not the body that it begins with.

For example, the "Senate Finance Committee" is not the "Senate".
"""
CHAMBERS = _words("assembly congress house parliament senate")
"""Each of these is a full name by itself, so "the House" is not short for the White House."""
FULL_NAMES = {
    **dict.fromkeys(["us", "usa", "unitedstatesofamerica"], "unitedstates"),
    "uk": "unitedkingdom",
    "un": "unitednations",
    "eu": "europeanunion",
    "ussr": "sovietunion",
}
"""Short names that English texts never define, with their full names, without spaces or dots."""
LEFT_OUT_OF_ACRONYMS = _words("and at d de der des du et for für in l la of on the to und")
_NICKNAMES = """
    alexander:alex andrew:andy anthony:tony benjamin:ben bernard:bernie charles:chuck,charlie
    christopher:chris daniel:dan,danny david:dave deborah:debbie donald:don douglas:doug
    edward:ed,eddie elizabeth:liz frederick:fred gregory:greg james:jim,jimmy jeffrey:jeff
    joseph:joe joshua:josh kenneth:ken lawrence:larry matthew:matt michael:mike mitchell:mitch
    nicholas:nick peter:pete philip:phil raymond:ray richard:dick,rick robert:bob,rob
    ronald:ron rudolph:rudy samuel:sam stephen:steve,steven thomas:tom timothy:tim
    william:bill
"""
FORMAL_NAMES = {
    short: formal
    for formal, _, shorts in (entry.partition(":") for entry in _NICKNAMES.split())
    for short in shorts.split(",")
}
