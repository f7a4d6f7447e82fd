// Small helpers that the other scripts share. All the scripts are joined into one, in the order of
// rendering.SCRIPTS.
"use strict";

const find = (selector, within = document) => within.querySelector(selector);
const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];

// Children that are strings become text, never HTML.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

// Handle an event on any element that matches `selector`. The listener is on the document, because the page's
// elements are replaced whenever the reader opens another view.
function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

function announce(text) {
  find("#announcer").textContent = text;
}

let toastTimer;

// Show a message for ten seconds. `action` adds a button, and is a pair of its label and its click handler.
// An error, or a message with `lasts` set, stays until it is closed or replaced.
function toast(text, { action, lasts, isError } = {}) {
  const box = find("#toast");
  const button = (label, click) =>
    element("button", { onclick: () => { box.replaceChildren(); click?.(); } }, label);
  box.className = isError ? "error" : "";
  box.replaceChildren(element("span", {}, text), ...(action ? [button(...action)] : []), button("Close"));
  clearTimeout(toastTimer);
  if (!lasts && !isError) toastTimer = setTimeout(() => box.replaceChildren(), 10000);
}

function badge(type) {
  const hue = ["person", "organisation", "place"].includes(type) ? type : "other";
  return type && element("span", { className: `badge ${hue}` }, type);
}
