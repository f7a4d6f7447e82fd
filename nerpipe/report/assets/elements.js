"use strict";
// Elements and figures. Corpus text enters the page only as text nodes and attribute values.

function fill(element, properties, children) {
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

const html = (tag, properties = {}, ...children) => fill(document.createElement(tag), properties, children);
const svg = (tag, properties = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), properties, children);

const number = new Intl.NumberFormat("en").format;
const percent = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 }).format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

const DATE_FORMATS = {
  day: new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", day: "numeric", month: "short", year: "numeric" }),
  month: new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", month: "short", year: "numeric" }),
  year: new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", year: "numeric" }),
};

function dateName(day, unit = "day") {
  return unit === "week" ? `week of ${dateName(day)}` : DATE_FORMATS[unit].format(new Date(day));
}

const hint = (...children) => html("p", { class: "hint" }, children);
const section = (id, title, ...children) => html("section", { id }, html("h2", {}, title), children);

function link(url, text) {
  return /^https?:\/\//i.test(url ?? "") ? html("a", { href: url, target: "_blank", rel: "noreferrer" }, text) : text;
}

function citation({ title, url, published }) {
  const name = title ?? (url && "Source");
  return html("cite", {}, name && link(url, name), name && published && " · ", published && dateName(published));
}

function figures(pairs) {
  const shown = pairs.filter(([, value]) => value != null);
  return html("dl", { class: "figures" }, shown.map(([name, value]) =>
    html("div", {}, html("dt", {}, name), html("dd", {}, value))));
}

function menu(label, options, chosen, onChoice) {
  const choices = options.map((name, index) => html("option", { selected: index === chosen && "" }, name));
  return html("select", { "aria-label": label, onchange: (event) => onChoice(event.target.selectedIndex) }, choices);
}
