// Bar charts over a corpus's periods.

const CHART_HEIGHT = 100;
const FEWEST_SLOTS = 12;

function bars(corpus, heights, describe) {
  const { periods } = corpus;
  const first = periods[0].slot;
  const slots = periods.at(-1).slot - first + 1;
  const width = slots < FEWEST_SLOTS ? 0.6 : 0.85;
  const left = (index) => periods[index].slot - first + (1 - width) / 2;
  const outline = (index) => `M${left(index)} ${CHART_HEIGHT}v${-CHART_HEIGHT * Math.min(heights[index], 1)}h${width}V${CHART_HEIGHT}z`;
  const shapes = describe
    ? periods.map((period, index) => svg("g", { class: period.isThin && "thin" },
        svg("title", {}, `${dateName(period.start, corpus.unit)}: ${describe(index)}`),
        svg("rect", { x: period.slot - first, width: 1, height: CHART_HEIGHT }),
        svg("path", { d: outline(index) })))
    : svg("path", { d: periods.map((period, index) => (period.isThin || !heights[index] ? "" : outline(index))).join("") });
  const frame = { viewBox: `0 0 ${slots} ${CHART_HEIGHT}`, preserveAspectRatio: "none" };
  return svg("svg", { ...frame, class: describe ? "bars" : "sparkline", "aria-hidden": "true" }, shapes);
}

function chart(corpus, caption, drawing) {
  const ends = [corpus.periods[0], corpus.periods.at(-1)].map(({ start }) => dateName(start, corpus.unit));
  return html("figure", {}, html("figcaption", {}, caption), drawing,
    html("div", { class: "axis" }, [...new Set(ends)].map((name) => html("span", {}, name))));
}

// A share of very few documents is noise, and must not set the scale.
function markThinPeriods(periods) {
  const median = periods.map((period) => period.n_documents).sort((a, b) => a - b)[periods.length >> 1];
  for (const period of periods) period.isThin = period.n_documents < median / 5;
}

function shares(corpus, term) {
  const values = corpus.periods.map((period, index) => term.timeline[index] / period.n_documents);
  const peak = Math.max(...values.filter((_, index) => !corpus.periods[index].isThin)) || Math.max(...values);
  return { values, peak, heights: values.map((value) => value / (peak || 1)) };
}

function volumeChart(corpus) {
  const sizes = corpus.periods.map((period) => period.n_documents);
  const peak = Math.max(...sizes);
  const outside = corpus.n_documents - sizes.reduce((sum, size) => sum + size);
  const caption = `Documents by ${corpus.unit}, up to ${number(peak)}` +
    (outside ? `. Not shown: ${number(outside)} with no date, or one far from the others` : "");
  return chart(corpus, caption, bars(corpus, sizes.map((size) => size / peak), (index) => counted(sizes[index], "document")));
}

function timelineChart(corpus, term) {
  const { values, peak, heights } = shares(corpus, term);
  const describe = (index) =>
    `${number(term.timeline[index])} of ${counted(corpus.periods[index].n_documents, "document")}, ${percent(values[index])}`;
  const drawing = bars(corpus, heights, describe);
  drawing.classList.add("shares");
  return chart(corpus, `Share of each ${corpus.unit}'s documents, up to ${percent(peak)}`, drawing);
}

const sparkline = (corpus, term) => corpus.periods.length > 1 && bars(corpus, shares(corpus, term).heights);
