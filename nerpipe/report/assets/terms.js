// The searchable, sortable list of terms, and the panel about one of them.

const ROWS_AT_ONCE = 100;
const TERM_COLUMNS = [
  { title: "#", key: "rank", direction: 1 },
  { title: "Term", key: "term", direction: 1 },
  { title: "Mentions", key: "freq", direction: -1 },
  { title: "Documents", key: "doc_freq", direction: -1 },
];
const searchable = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const alphabetical = new Intl.Collator("en", { sensitivity: "base", numeric: true }).compare;

class TermBrowser {
  constructor(corpus) {
    this.corpus = corpus;
    this.byId = new Map(corpus.terms.map((term) => [term.id, term]));
    this.byName = new Map(corpus.terms.map((term) => [term.term, term]));
    this.spellings = new Map(corpus.terms.map((term) =>
      [term, searchable([term.term, ...term.variants.map((variant) => variant.spelling)].join("\n"))]));
    this.order = { ...TERM_COLUMNS[0] };
    this.search = html("input", {
      type: "search", placeholder: "Search terms and variants", "aria-label": "Search terms", oninput: () => this.list(),
    });
    this.headers = TERM_COLUMNS.map((column) => html("th", { class: column.key, scope: "col" },
      html("button", { onclick: () => this.sortBy(column) }, column.title)));
    this.rows = html("tbody");
    this.count = html("p", { class: "hint", role: "status" });
    this.panel = html("article", { class: "panel card", tabindex: -1 });
    const trend = corpus.periods.length > 1 && html("th", { class: "trend", scope: "col" }, "Timeline");
    this.scroller = html("div", { class: "scroller card", onscroll: () => this.growIfNearEnd() },
      html("table", {}, html("thead", {}, html("tr", {}, this.headers, trend)), this.rows));
    this.element = html("div", { class: "browser" }, html("div", {}, this.search, this.scroller, this.count), this.panel);
    this.list();
    if (corpus.terms.length) this.show(corpus.terms[0]);
  }

  sortBy(column) {
    this.order = { ...column, direction: this.order.key === column.key ? -this.order.direction : column.direction };
    this.list();
  }

  list() {
    const query = searchable(this.search.value.trim());
    const { key, direction } = this.order;
    const compare = key === "term" ? alphabetical : (a, b) => a - b;
    this.matches = this.corpus.terms
      .filter((term) => this.spellings.get(term).includes(query))
      .sort((a, b) => direction * compare(a[key], b[key]));
    TERM_COLUMNS.forEach((column, index) => this.headers[index].setAttribute(
      "aria-sort", column.key !== key ? "none" : direction > 0 ? "ascending" : "descending"));
    this.count.textContent = `${number(this.matches.length)} of the ${number(this.corpus.terms.length)} leading and ` +
      `rising terms on this page. The corpus has ${number(this.corpus.n_terms)}.`;
    this.rows.replaceChildren();
    this.scroller.scrollTop = 0;
    this.grow();
  }

  growIfNearEnd() {
    const { scrollHeight, scrollTop, clientHeight } = this.scroller;
    if (scrollHeight - scrollTop < 3 * clientHeight) this.grow();
  }

  grow() {
    const shown = this.rows.childElementCount;
    this.rows.append(...this.matches.slice(shown, shown + ROWS_AT_ONCE).map((term) => this.row(term)));
  }

  row(term) {
    const trend = sparkline(this.corpus, term);
    return html("tr", { "data-id": term.id, class: term === this.shown && "chosen", onclick: () => this.open(term) },
      html("td", { class: "rank" }, number(term.rank)),
      html("td", { class: "term" }, html("button", { dir: "auto" }, term.term)),
      html("td", { class: "freq" }, number(term.freq)),
      html("td", { class: "doc_freq" }, number(term.doc_freq)),
      trend && html("td", { class: "trend" }, trend));
  }

  open(term) {
    this.show(term);
    const { top } = this.panel.getBoundingClientRect();
    if (top < 0 || top > innerHeight * 0.6) this.panel.scrollIntoView();
  }

  show(term) {
    this.shown = term;
    for (const row of this.rows.children) row.classList.toggle("chosen", row.dataset.id === term.id);
    const group = (title, items) => items.length > 0 && [html("h4", {}, title), this.chips(items)];
    const variants = term.variants.map(({ spelling, freq, why }) =>
      html("li", {}, html("bdi", {}, spelling), html("small", {}, number(freq), why && ` · ${why}`)));
    const unseen = term.n_variants - variants.length;
    this.panel.replaceChildren();
    fill(this.panel, {}, [
      html("h3", { dir: "auto" }, term.term),
      hint(`${counted(term.freq, "mention")} in ${counted(term.doc_freq, "document")} · score ${term.score}`,
        term.status === "accepted" && " · accepted", term.wikipedia && [" · ", link(term.wikipedia, "Wikipedia")]),
      term.note && html("p", {}, `Note: ${term.note}`),
      this.corpus.periods.length > 1 && timelineChart(this.corpus, term),
      variants.length > 1 && [html("h4", {}, "Variants"),
        html("ul", { class: "chips" }, variants, unseen > 0 && html("li", {}, `and ${unseen} more`))],
      group("Nested in it", term.nested),
      group("Part of", term.longer),
      html("h4", {}, "Examples"),
      term.examples.map(quotation),
    ]);
  }

  // A term that has a panel is a button.
  name(text) {
    const term = this.byName.get(text);
    return term ? html("button", { class: "opener", onclick: () => this.open(term) }, text) : html("bdi", {}, text);
  }

  chips(items) {
    return html("ul", { class: "chips" }, items.map(({ term, freq }) =>
      html("li", {}, this.name(term), freq && html("small", {}, number(freq)))));
  }
}

function quotation(example) {
  const { sentence, offset, mention } = example;
  const characters = Array.from(sentence);
  const end = offset + Array.from(mention).length;
  const part = (start, stop) => characters.slice(start, stop).join("");
  return html("blockquote", {},
    html("p", { dir: "auto" }, part(0, offset), html("mark", {}, part(offset, end)), part(end)), citation(example));
}
