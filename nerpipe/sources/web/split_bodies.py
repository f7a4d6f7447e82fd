"""Mend an article whose body stands in several boxes, as it does around an advert."""

from collections import Counter

from lxml.html import HtmlElement

_LEAST_PROSE_CHARS = 40


def join_body(page: HtmlElement, extracted: str) -> bool:
    """Move what is in boxes like the one that `extracted` came from into the first of them.

    False if no such box has prose that was left out.
    """
    found = " ".join(extracted.split())
    taken, missed = Counter[HtmlElement](), set[HtmlElement]()
    for paragraph in page.xpath("//p[not(ancestor::aside or ancestor::nav or ancestor::footer)]"):
        if len(words := " ".join(paragraph.text_content().split())) >= _LEAST_PROSE_CHARS:
            if words[:_LEAST_PROSE_CHARS] in found:
                taken[paragraph.getparent()] += len(words)
            else:
                missed.add(paragraph.getparent())
    if not taken:
        return False
    body = taken.most_common(1)[0][0]
    others = {box for box in missed - taken.keys() if _is_alike(box, body)}
    if not others:
        return False
    others |= {box for box in taken if _is_alike(box, body)}
    first, *rest = (box for box in page.iter(body.tag) if box in others)
    for box in rest:
        if first not in box.iterancestors():
            first.extend(list(box))
    return True


def _is_alike(box: HtmlElement, body: HtmlElement) -> bool:
    """Of one kind and in one article. A page may go on with other articles, in boxes of that kind."""
    if box.tag != body.tag or box.xpath("ancestor-or-self::article[1]") != body.xpath(
        "ancestor-or-self::article[1]"
    ):
        return False
    if body.get("itemprop") or body.get("class", "").strip():
        return _kind(box) == _kind(body)
    return [_kind(each) for each in [box, *box.iterancestors()]] == [
        _kind(each) for each in [body, *body.iterancestors()]
    ]


def _kind(box: HtmlElement) -> tuple[str, list[str]]:
    """Further classes are usually modifiers, such as "after-advert"."""
    return box.tag, (box.get("itemprop") or box.get("class", "")).split()[:1]
