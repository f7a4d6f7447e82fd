"""Keywords and headings in the languages of the larger wikis, all in lower case.

A dump's header doesn't list them.
"""


def _listed(text: str) -> tuple[str, ...]:
    return tuple(" ".join(entry.split()) for entry in text.split(","))


REDIRECT_WORDS = _listed("""
    redirect, redirection, redirecci[oó]n, redireccionar, redirecionamento, redirecteaza, rinvia,
    rinvio, weiterleitung, doorverwijzing, omdirigering, ohjaus, uudelleenohjaus, patrz, przekieruj,
    tam, přesměruj, presmeruj, preusmeri, preusmjeri, átirányítás, suuna, yönlendir,
    yönlendirme, alih, đổi, alidirektu, перенаправление, перенапр, перенаправлення, пренасочване,
    виж, преусмери, ανακατευθυνση, تحويل, تغییر_?مسیر, הפניה, 転送, リダイレクト, 重定向, 넘겨주기
""")

FILE_ALIASES = _listed("""
    bild, imagen, imagem, immagine, imatge, afbeelding, grafika, kuva, bilde, billede, kép, obrázek,
    resim, gambar, hình, изображение, зображення, картинка, صورة, תמונה, 画像, 图像, 그림
""")

BACK_MATTER_HEADINGS = frozenset(
    _listed("""
    references, reference, notes, note, footnotes, footnote, endnotes, citations, sources, source,
    bibliography, works cited, cited works, literature cited, cited texts, further reading,
    additional reading, suggested reading, recommended reading, further information, see also,
    related articles, related topics, related pages, external links, external link, links,
    external resources, external references, external sites, other websites, web links, gallery,
    explanatory notes, general references, primary sources, secondary sources,

    einzelnachweise, weblinks, literatur, siehe auch, anmerkungen, quellen, fußnoten,
    références, voir aussi, liens externes, lien externe, bibliographie, annexes, articles connexes,
    referencias, véase también, enlaces externos, bibliografía, notas,
    referências, ver também, ligações externas, bibliografia,
    voci correlate, collegamenti esterni, altri progetti,
    zie ook, externe links, externe link, bronnen, referenties, noten, voetnoten, literatuur,
    se även, referenser, källor, externa länkar, przypisy, zobacz też, linki zewnętrzne,
    примечания, ссылки, литература, см. также, источники, примітки, посилання, див. також, джерела,
    вижте също, източници, външни препратки, бележки,
    脚注, 出典, 参考文献, 関連項目, 外部リンク, 参见, 参考资料, 外部链接,
    مراجع, انظر أيضا, وصلات خارجية
""")
)
"""The headings of back matter, which means the sections of citations and links.

A heading such as "Notes and references" matches because both of its halves do.
"""

AMBIGUOUS_HEADINGS = frozenset(_listed("source, sources, note, notes, links, literatur, quellen"))
"""These headings mark back matter only at the top level.

A subsection with such a heading may be about the sources of a river or the notes of a scale.
"""
