"""Rejoin an article whose body is split up, as it is around an advert or a paywall.

A "box" is an element that holds paragraphs. "Furniture" is whatever surrounds the article on the
page, such as comments, bylines and adverts.
"""

import re
from collections import Counter

from lxml.html import HtmlElement

_LEAST_PROSE_CHARS = 40
_OUTSIDE_FURNITURE = "not(ancestor::aside or ancestor::nav or ancestor::footer)"
_FURNITURE = re.compile(
    r"comment|relat|recommend|promo|newsletter|subscri|signup|author|bio|byline|caption|credit|share"
    r"|social|cookie|foot|teaser|sidebar|widget|sponsor|advert|\bads?\b|copyright|disclaim"
)
_LEAD = re.compile(r"lead(?!er)|lede|standfirst|chapo|intro")


def join_body(page: HtmlElement, extracted: str) -> bool:
    """Move the rest of the article into the box that most of `extracted` came from.

    Return False if `extracted` left out none of the article's boxes.
    """
    found = " ".join(extracted.split())
    taken, missed = Counter[HtmlElement](), set[HtmlElement]()
    for paragraph in page.xpath(f"//p[{_OUTSIDE_FURNITURE}] | //article/div[not(p or div)]"):
        words = " ".join(paragraph.text_content().split())
        box = paragraph.getparent() if paragraph.tag == "p" else paragraph
        if len(words) >= _LEAST_PROSE_CHARS and (
            paragraph.tag == "p" or _LEAD.search(_labels(box))
        ):
            if words[:_LEAST_PROSE_CHARS] in found:
                taken[box] += len(words)
            else:
                missed.add(box)
    if not taken:
        return False
    body = taken.most_common(1)[0][0]
    parts = {box for box in missed | taken.keys() if _belongs(box, body)}
    if parts <= taken.keys():
        return False
    boxes = [box for box in page.iter() if box in parts or box is body]
    for box in reversed(boxes[: boxes.index(body)]):
        body[:0] = _paragraphs(box)
    for box in boxes[boxes.index(body) + 1 :]:
        body.extend(_paragraphs(box))
    return True


def _paragraphs(box: HtmlElement) -> list[HtmlElement]:
    if box.find("p") is not None:
        return list(box)
    box.tag = "p"  # This box is a lead paragraph written as bare text.
    box.attrib.clear()
    return [box]


def _belongs(box: HtmlElement, body: HtmlElement) -> bool:
    """Tell whether a box is another part of the article's body.

    It must be a sibling of the body or the same kind of element. It must also be in the same
    <article>, because a page may go on with other articles.
    """
    article = body.xpath("ancestor-or-self::article[1]")
    is_nested = box is body or box in body.iterancestors() or body in box.iterancestors()
    if is_nested or box.xpath("ancestor-or-self::article[1]") != article:
        return False
    if article and box.getparent() is body.getparent() and not _FURNITURE.search(_labels(box)):
        return True
    if body.get("itemprop") or body.get("class", "").strip():
        return _kind(box) == _kind(body)
    return [_kind(each) for each in [box, *box.iterancestors()]] == [
        _kind(each) for each in [body, *body.iterancestors()]
    ]


def _labels(box: HtmlElement) -> str:
    return f"{box.get('class', '')} {box.get('id', '')}".lower()


def _kind(box: HtmlElement) -> tuple[str, list[str]]:
    """Return a box's tag and its first itemprop or class.

    Further classes are ignored because they are usually modifiers, such as "after-advert".
    """
    return box.tag, (box.get("itemprop") or box.get("class", "")).split()[:1]
