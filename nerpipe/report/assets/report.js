// The page: its sections, in order.

const content = JSON.parse(document.getElementById("content").textContent);
const SECTIONS = { terms: "Terms", rising: "Rising", sample: "Sample", overlap: "Overlap", fit: "Fit", rejected: "Rejected" };
const UNLISTED = {
  boilerplate: "Page furniture",
  "short form": "A short form of a name",
  fragment: "A piece of a name",
  title: "A title",
  rejected: "Rejected by a reviewer",
  stopped: "On the stop list",
};

function glance(corpus) {
  const { first_day: first, last_day: last } = corpus;
  return html("section", { id: "glance" },
    html("div", {},
      html("h1", {}, corpus.corpus),
      hint(first && `${dateName(first)} to ${dateName(last)} · `, `language ${corpus.language} · model ${corpus.model}`),
      !corpus.is_extracted && html("p", { class: "concern" }, "Some documents still wait for the model, so counts are too low."),
      figures([
        ["documents", number(corpus.n_documents)], ["words", number(corpus.n_words)],
        ["mentions", number(corpus.n_mentions)], ["terms", number(corpus.n_terms)],
        ["accepted", corpus.n_accepted ? number(corpus.n_accepted) : null],
      ])),
    corpus.periods.length > 1 && volumeChart(corpus));
}

function rising(corpus, browser) {
  if (!corpus.rising.length) {
    return section("rising", "Rising", hint("This needs dated documents from two periods within a year."));
  }
  const latestFirst = [...corpus.rising].reverse();
  const list = html("div");
  function show(index) {
    const cards = latestFirst[index].terms.map(({ id, term, doc_freq, expected }) => html("li", { class: "card" },
      browser.name(term),
      html("small", {}, `${counted(doc_freq, "document")}; ${expected < 0.1 ? "none" : number(expected)} expected`),
      sparkline(corpus, browser.byId.get(id))));
    list.replaceChildren(cards.length ? html("ol", { class: "risers" }, cards) : hint("No term rose in two or more documents."));
  }
  const first = Math.max(0, latestFirst.findIndex(({ terms }) => terms.length));
  show(first);
  return section("rising", "Rising",
    hint(menu("Period", latestFirst.map(({ period }) => dateName(period, corpus.unit)), first, show),
      " against the year before it, counted by document and allowing for the volume of text."),
    list);
}

function samples(corpus, browser) {
  const draw = (sample) => stackedSpans(sample, (id) => browser.byId.has(id), (id) => browser.open(browser.byId.get(id)));
  return section("sample", "Nested mentions",
    hint(corpus.samples.length ? "Each bar is a mention, below those that it holds. Point at one for its label and score."
      : "The model found no mention at the start of any document."),
    corpus.samples.map((sample) => html("div", { class: "card sample" }, citation(sample), draw(sample))));
}

function overlap(corpus, browser) {
  const cards = content.overlap.filter(({ a, b }) => [a, b].includes(corpus.corpus)).map((pair) => {
    const [own, other] = pair.a === corpus.corpus ? ["a", "b"] : ["b", "a"];
    const covered = (one, by) => [`of mentions in ${pair[one]} have a concept that ${pair[by]} has`,
      percent(pair[`${one}_covered_by_${by}`] ?? 0)];
    const column = (title, terms) => html("div", {}, html("h4", {}, title),
      terms.length ? browser.chips(terms.map((term) => ({ term }))) : hint("None."));
    return html("div", { class: "card" },
      html("h3", {}, `${pair[own]} and ${pair[other]}`),
      figures([["shared concepts", number(pair.shared_concepts)], ["of all their concepts", percent(pair.jaccard ?? 0)],
        covered(own, other), covered(other, own)]),
      html("div", { class: "columns" },
        column(`Typical of ${pair[own]}`, pair[`only_${own}`]),
        column("Important in both", pair.shared),
        column(`Typical of ${pair[other]}`, pair[`only_${other}`])));
  });
  return section("overlap", "Overlap between corpora", cards.length ? cards : hint("This report has no corpus to compare it with."));
}

function fit(corpus) {
  const share = (value) => (value == null ? null : percent(value));
  const [diagnosis] = corpus.findings;
  return section("fit", "The model's fit", html("div", { class: "card" },
    figures([
      ["mentions in 100 words", (100 * corpus.n_mentions / (corpus.n_words || 1)).toFixed(1)],
      ["mean confidence", corpus.mean_score?.toFixed(2)],
      ["of mentions are nested", share(corpus.nested_share)],
      ["of mentions are Wikipedia titles", share(corpus.titled_share)],
      ["documents with no mention", number(corpus.n_documents - corpus.n_with_mentions)],
    ]),
    diagnosis
      ? [html("h4", {}, `Trust: ${diagnosis.trust}, as diagnosed on ${dateName(diagnosis.made)}`),
        html("ul", { class: "findings" }, corpus.findings.map(({ is_concern, explanation }) =>
          html("li", { class: is_concern && "concern" }, is_concern && html("b", {}, "Concern: "), explanation)))]
      : hint("Confidence is not accuracy. To learn how far to trust this model here, run ",
        html("code", {}, `nerpipe diagnose --corpus ${corpus.corpus}`), " and write the report again.")));
}

function rejected(corpus, browser) {
  const unseen = corpus.n_rejected - corpus.rejects.length;
  return section("rejected", "Rejected and left out", html("div", { class: "card" },
    figures([
      ["bad records", number(corpus.n_rejected)], ["duplicates", number(corpus.n_duplicate)],
      ["older versions", number(corpus.n_superseded)], ["of mentions are in page furniture", percent(corpus.boilerplate_share ?? 0)],
    ]),
    corpus.rejects.length > 0 && [html("h4", {}, "Bad records"),
      html("ul", { class: "findings" }, corpus.rejects.map(({ file, position, reason }) =>
        html("li", {}, html("b", {}, [file, position].filter(Boolean).join(", ")), `: ${reason}`)))],
    unseen > 0 && hint(`And ${number(unseen)} more: `, html("code", {}, 'nerpipe sql "FROM rejects"')),
    corpus.unlisted.map(({ status, n_terms, terms }) =>
      [html("h4", {}, `${UNLISTED[status]}: ${counted(n_terms, "term")}`), browser.chips(terms)])));
}

function showCorpus(index) {
  const corpus = content.corpora[index];
  markThinPeriods(corpus.periods);
  const browser = new TermBrowser(corpus);
  document.title = `${corpus.corpus} · nerpipe report`;
  document.querySelector("main").replaceChildren(
    glance(corpus),
    section("terms", "Top terms", corpus.terms.length ? browser.element : hint("There are no terms to list.")),
    rising(corpus, browser), samples(corpus, browser), overlap(corpus, browser), fit(corpus), rejected(corpus, browser));
}

document.body.append(
  html("header", {},
    html("b", {}, "nerpipe"),
    content.corpora.length > 1 && menu("Corpus", content.corpora.map(({ corpus }) => corpus), 0, showCorpus),
    html("nav", {}, Object.entries(SECTIONS).map(([id, title]) => html("a", { href: `#${id}` }, title)))),
  html("main"),
  html("footer", { class: "hint" }, `Written by nerpipe report on ${dateName(content.made)}.`));
showCorpus(0);
