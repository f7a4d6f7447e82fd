"""Renderers of names, foreign words and quotations."""

from nerpipe.sources.wiki.wikitext.templates.call import Call, Renderer


def argument(*keys: int | str) -> Renderer:
    """Show the first of these arguments that is given."""
    return lambda call: call.first(*keys)


def pattern(text: str) -> Renderer:
    """Show fixed text, in which `$1` is the first argument."""
    pieces = text.split("$")
    numbered = [(int(piece[0]), piece[1:]) for piece in pieces[1:]]
    return lambda call: pieces[0] + "".join(call[key] + after for key, after in numbered).rstrip()


def joined(separator: str) -> Renderer:
    return lambda call: separator.join(call.unnamed)


def last_argument(call: Call) -> str:
    return call["text"] or "".join(call.unnamed[-1:])


def transliteration(call: Call) -> str:
    return call.first("text", 3, 2)


def phonetic_spelling(call: Call) -> str:
    """Show a single sound, which is usually what the sentence is about.

    The spelling of a whole word is only a guide to pronunciation, so it is dropped.
    """
    return f"&#91;{call[1]}&#93;" if 0 < len(call[1]) <= 3 and call.arguments.get(2) == "" else ""


def spoken_word(call: Call) -> str:
    """Show the label of a link to a recording, unless it is only a prompt such as "listen"."""
    return "" if call[2].lower().startswith(("listen", "audio", "pronunciation")) else call[2]


def form_of(call: Call) -> str:
    # Calls written since 2019 have a language code as their first argument.
    return f"{call.name} {call[1] if call['lang'] else call.first(2, 1)}"


def labelled_by_name(call: Call) -> str:
    """`{{NYSE|IBM}}` is "NYSE: IBM"."""
    return f"{call.name.upper()}: {call[1]}" if call[1] else ""


def japanese(call: Call) -> str:
    """Show the English name, followed by the Japanese and its transcription in brackets."""
    name, *others = [call[key] for key in (1, 2, 3) if call[key]] or [""]
    return f"{name} ({', '.join(others)})" if others else name


def chinese(call: Call) -> str:
    spellings = (call.first("c", "s", "t", 1), call.first("p", "w"), call["l"] and f'"{call["l"]}"')
    return ", ".join(filter(None, spellings))


def interlanguage_link(call: Call) -> str:
    # Calls written until 2016 have the language code as their first argument.
    is_code_first = len(call[1]) == 2 and call[1].islower() and len(call[2]) > 3
    return call.first("lt", 2 if is_code_first else 1)


def prefixed_ship(call: Call) -> str:
    """Show a ship's prefix and name.

    The third argument picks the parts to show, so `{{HMS|Heron|1804|2}}` shows only the name.
    """
    return call[1] if call[3] in ("2", "3") else f"{call.name.upper()} {call[1]}"


def ship(call: Call) -> str:
    return call[2] if call[4] in ("2", "3") else f"{call[1]} {call[2]}".strip()


def author_and_year(call: Call) -> str:
    """Show a Harvard citation that is part of the sentence, as in "Noether (1921) proved"."""
    *authors, year = call.unnamed or [""]
    return f"{' & '.join(authors)} ({year})" if authors else year


def named_author_and_year(call: Call) -> str:
    author = call.first("last", "last1")
    return f"{author} ({call['year']})" if call[1] == "txt" and author and call["year"] else ""


def quotation(call: Call) -> str:
    text = call.first("text", "quote", "quotetext", 1)
    return text and f"<p>{text}</p>"


def list_items(call: Call) -> str:
    return "".join(f"\n* {item}" for item in call.unnamed) + "\n"


def block(call: Call) -> str:
    """Show what is inside a wrapper, such as one that sets a list or paragraphs in columns."""
    return f"\n{last_argument(call)}\n"


def music_symbol(call: Call) -> str:
    symbols = {"flat": "♭", "b": "♭", "sharp": "♯", "#": "♯", "natural": "♮"}
    return f"{call[2]}/{call[3]}" if call[1] == "time" else symbols.get(call[1], "")
