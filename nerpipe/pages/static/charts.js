// Use Plotly to draw the charts that pages/charts.py describes.

const DATE_FORMATS = { day: "%-d %b %Y", week: "Week of %-d %b %Y", month: "%b %Y", year: "%Y" };
const DASHES = ["solid", "dash", "dot", "dashdot"]; // Lines must differ in more than colour.
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

// Labels must be escaped, because Plotly interprets a few HTML tags in them.
const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

function trace(chart, series, index) {
  const ink = colour(`series-${index + 1}`);
  const details = series.counts.map((count, at) => {
    const total = series.totals?.[at];
    const counted = count.toLocaleString("en");
    if (total === undefined) return `${counted} ${count === 1 ? "document" : "documents"}`;
    if (total === 0) return "no documents";
    return `${counted} of ${total.toLocaleString("en")} documents (${((100 * count) / total).toFixed(1)}%)`;
  });
  const common = {
    name: asText(series.name),
    x: series.periods,
    y: series.values,
    customdata: details,
    hovertemplate: chart.series.length > 1 ? "%{customdata}" : "%{customdata}<extra></extra>",
    marker: { color: ink, size: 5 },
  };
  if (chart.series.length > 1) {
    const mode = series.periods.length > 80 ? "lines" : "lines+markers";
    return { ...common, type: "scatter", mode, line: { color: ink, width: 2, dash: DASHES[index] } };
  }
  const labelled = series.periods.length <= 16 && { texttemplate: chart.is_share ? "%{y:.1%}" : "%{y:,}" };
  return { ...common, type: "bar", textposition: "outside", cliponaxis: false, ...labelled };
}

function layout(chart) {
  const most = Math.max(...chart.series.flatMap((series) => series.values));
  const periods = chart.series[0].periods;
  const eachPeriod = periods.length <= 8 && {
    tickvals: periods,
    tickformat: DATE_FORMATS[chart.unit].replace("Week of ", ""),
  };
  return {
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: colour("soft") },
    paper_bgcolor: colour("card"),
    plot_bgcolor: colour("card"),
    margin: { t: 16, r: 8, b: 8, l: 8 },
    bargap: 0.15,
    dragmode: false,
    hovermode: "x unified",
    hoverlabel: { bgcolor: colour("card"), bordercolor: colour("line"), font: { color: colour("ink") } },
    showlegend: chart.series.length > 1,
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    xaxis: {
      type: "date",
      hoverformat: DATE_FORMATS[chart.unit],
      showgrid: false,
      showspikes: chart.series.length > 1,
      spikethickness: 1,
      linecolor: colour("line"),
      ticks: "outside",
      tickcolor: colour("line"),
      automargin: true,
      fixedrange: true,
      ...eachPeriod,
    },
    yaxis: {
      title: { text: `${chart.axis} per ${chart.unit}`, standoff: 8 },
      tickformat: chart.is_share ? "~%" : ",d",
      dtick: !chart.is_share && most < 5 ? 1 : undefined,
      rangemode: "tozero",
      gridcolor: colour("faint"),
      zeroline: false,
      automargin: true,
      fixedrange: true,
    },
  };
}

async function drawCharts() {
  const boxes = findAll("[data-chart]");
  if (!boxes.length) return;
  try {
    await source.chartLibrary();
  } catch {
    for (const box of boxes) box.textContent = "The chart could not be drawn. Reload the page.";
    return;
  }
  for (const box of boxes.filter((one) => one.isConnected)) {
    const chart = JSON.parse(box.dataset.chart);
    find(".empty", box)?.remove();
    const traces = chart.series.map((series, index) => trace(chart, series, index));
    await Plotly.newPlot(box, traces, layout(chart), { displayModeBar: false, responsive: true });
    // Screen readers can skip the drawing, because the box around it has a summary.
    for (const drawing of findAll("svg")) drawing.ariaHidden = "true";
    box.classList.toggle("leads-on", Boolean(chart.series[0].links));
    box.on("plotly_click", ({ points, event }) => {
      const height = event.clientY - box.getBoundingClientRect().top;
      const distance = (point) => Math.abs((point.bbox.y0 + point.bbox.y1) / 2 - height);
      const [nearest] = points.length > 1 ? points.toSorted((a, b) => distance(a) - distance(b)) : points;
      const link = chart.series[nearest.curveNumber].links?.[nearest.pointIndex];
      if (link) go(`/${link}`);
    });
  }
}

function discardCharts() {
  for (const box of findAll(".js-plotly-plot")) Plotly.purge(box);
}

darkScheme.addEventListener("change", drawCharts);

on("click", "[data-image]", async (button) => {
  const box = find("[data-chart]", button.closest(".panel"));
  await source.chartLibrary();
  const title = { text: asText(button.dataset.image), x: 0.01, font: { size: 18, color: colour("ink") } };
  const picture = { data: box.data, layout: { ...box.layout, title, margin: { t: 80, r: 24, b: 24, l: 24 } } };
  const filename = button.dataset.image.toLowerCase().match(/[\p{L}\p{N}]+/gu).join("-").slice(0, 100);
  Plotly.downloadImage(picture, { format: "png", width: 1200, height: 520, scale: 2, filename });
});
