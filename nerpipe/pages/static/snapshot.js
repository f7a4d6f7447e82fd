// Load pages from inside the report's own file. The part of the address after # says which page to show.

async function unpack(id) {
  const bytes = Uint8Array.from(atob(document.getElementById(id).textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

const content = unpack("packed-content").then(JSON.parse);
const plain = (words) => ` ${words.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("-", " ").trim()}`;
let chartLibrary;

function parse(hash) {
  const [view, query] = hash.slice(1).split("?");
  return [view || "overview", new URLSearchParams(query)];
}

// This must make the same key as key_of in report/content.py.
function keyOf(view, options) {
  const names = view === "subject" ? ["corpus", "id"] : [...options.keys()].sort();
  return [view, ...names.map((name) => `${name}=${options.get(name)}`)].join("\n");
}

// Find the terms and entities that match some words. Those that match with a whole spelling come first, and
// then entities come before terms. A term is left out if a matching entity has the same name.
async function matches(corpus, words) {
  const wanted = plain(words);
  const has = (one, test) => [one.label, ...one.spellings].some((spelling) => test(plain(spelling)));
  const found = (await content).names.filter((one) => one.corpus === corpus && has(one, (s) => s.includes(wanted)));
  const entities = new Set(found.filter((one) => one.is_entity).map((one) => one.label));
  const isWhole = (one) => has(one, (spelling) => spelling === wanted);
  return found
    .filter((one) => one.is_entity || !entities.has(one.label))
    .sort((a, b) => isWhole(b) - isWhole(a) || b.is_entity - a.is_entity || b.doc_freq - a.doc_freq);
}

const source = {
  prefix: "#",
  searchHint: "Not in this report, which holds only the leading entities and terms.",

  async load() {
    const { pages, first_corpus } = await content;
    const [view, options] = parse(location.hash);
    if (!options.has("corpus")) options.set("corpus", first_corpus);
    const corpus = options.get("corpus");
    const words = options.get("name") ?? options.get("q");
    const [best] = words && !(keyOf(view, options) in pages) ? await matches(corpus, words) : [];
    const isMeant = best && (view === "search" || [best.label, ...best.spellings].map(plain).includes(plain(words)));
    const innerHTML =
      pages[isMeant ? keyOf(...parse(best.href)) : keyOf(view, options)] ??
      pages[`missing\ncorpus=${corpus}`] ??
      pages[`missing\ncorpus=${first_corpus}`];
    const page = element("div", { id: "page", innerHTML });
    for (const link of findAll("a[href^='#']", page)) {
      if (keyOf(...parse(link.getAttribute("href"))) in pages) continue;
      if (link.matches(".more, .tabs a")) link.remove();
      else link.replaceWith(element("span", { className: link.className }, ...link.childNodes));
    }
    for (const heading of findAll("[data-sortable] thead th", page)) {
      heading.replaceChildren(element("button", {}, heading.textContent));
    }
    return page;
  },

  async suggest(kind, words) {
    return kind === "names" ? (await matches(find("main").dataset.corpus, words)).slice(0, 10) : [];
  },

  chartLibrary() {
    chartLibrary ??= unpack("packed-library").then((text) => document.head.append(element("script", { text })));
    return chartLibrary;
  },
};

on("click", "[data-sortable] thead th", (heading) => {
  const isNumber = heading.matches(".number");
  const order = { ascending: -1, descending: 1 }[heading.ariaSort] ?? (isNumber ? -1 : 1);
  const text = (row) => row.cells[heading.cellIndex].textContent;
  const number = (row) => Number(text(row).replace(/[^\d.]/g, ""));
  const compare = (a, b) => (isNumber ? number(a) - number(b) : text(a).localeCompare(text(b)));
  const body = heading.closest("table").tBodies[0];
  body.append(...[...body.rows].sort((a, b) => order * compare(a, b)));
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = order > 0 ? "ascending" : "descending";
});

show(history.state?.top);
