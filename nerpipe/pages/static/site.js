// Move between views without loading the chart library again.
// The object `source` loads the pages. It is defined in live.js for the explorer, and in snapshot.js for a
// report.

let latestVisit = 0;

// Open an address. `stays` is true for a link or form that only changes an option of the current view, and it
// keeps the scroll position.
function go(url, stays = false) {
  history.replaceState({ top: scrollY }, "");
  history.pushState(null, "", url);
  return show(stays ? scrollY : undefined);
}

// Show the page that the address bar names. If `top` is given, it is the position to scroll to.
async function show(top) {
  const visit = ++latestVisit;
  find("#progress").hidden = false;
  find("#page").ariaBusy = "true";
  const page = await source.load(top > 0).catch(() => null);
  if (visit !== latestVisit) return;
  find("#progress").hidden = true;
  find("#page").ariaBusy = null;
  if (!page) {
    const action = ["Try again", () => show(top)];
    return toast("The explorer does not answer. Is nerpipe explore still running?", { action, isError: true });
  }
  if (find("#toast.error")) find("#toast").replaceChildren();
  const refocus = focusFinder();
  discardCharts();
  find("#page").replaceWith(page);
  arrive(top);
  ((top !== undefined && refocus()) || find("h1")).focus({ preventScroll: true });
}

// Returns a function that finds, in the next page, the control that has the focus now.
function focusFinder() {
  const { id, textContent, tagName } = document.activeElement;
  const twin = () => findAll("a[data-stays]").find((link) => tagName === "A" && link.textContent === textContent);
  return () => (id && document.getElementById(id)) || twin();
}

function arrive(top) {
  document.title = `${find("main").dataset.title} · nerpipe`;
  if (matchMedia("(max-width: 44rem)").matches) find(".filters:not([data-active])")?.removeAttribute("open");
  find(".top [aria-current]")?.scrollIntoView({ inline: "center", block: "nearest" });
  if (top === undefined && find(".focus")) find(".focus").scrollIntoView({ block: "center" });
  else scrollTo(0, top ?? 0);
  for (const box of findAll(".scroller")) if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  drawCharts();
  fillSlowPanels();
}

// Fetch the whole page, and fill in the panels that were left out. The server caches the results of its
// queries, so only the missing panels take time.
async function fillSlowPanels() {
  const waiting = findAll(".panel[aria-busy]");
  if (!waiting.length) return;
  const whole = await source.load(true).catch(() => null);
  for (const panel of waiting) {
    const filled = whole && find(`[id="${panel.id}"]`, whole);
    if (filled) panel.replaceWith(filled);
    else find(".empty", panel).textContent = "This could not be counted. Reload the page.";
    panel.ariaBusy = null;
  }
}

history.scrollRestoration = "manual";
addEventListener("popstate", (event) => show(event.state?.top));
addEventListener("pagehide", () => history.replaceState({ top: scrollY }, ""));

on("click", "a[href]", (link, event) => {
  const isElsewhere = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey || link.target;
  if (isElsewhere || link.hasAttribute("download")) return;
  event.preventDefault();
  if (link.matches(".skip")) find("h1").focus();
  else go(link.getAttribute("href"), "stays" in link.dataset);
});

on("submit", "form[action]", (form, event) => {
  event.preventDefault();
  const options = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  go(`${source.prefix}${form.getAttribute("action").slice(1)}?${options}`, "stays" in form.dataset);
});

// A drop-down list submits its form when its value changes. But arrow keys change a closed list's value at
// every press, so a reader who uses the keyboard submits it with Enter instead.
on("pointerdown", "[data-submits]", (field) => (field.isKeyed = false));
on("keydown", "[data-submits]", (field, event) => {
  field.isKeyed = event.key !== " " && !event.altKey;
  if (event.key !== "Enter") return;
  event.preventDefault();
  field.form.requestSubmit();
});
on("change", "[data-submits]", (field) => field.isKeyed || field.form.requestSubmit());

on("click", "[data-shows]", (button) => {
  const shown = document.getElementById(button.getAttribute("aria-controls"));
  shown.hidden = !shown.hidden;
  button.ariaExpanded = String(!shown.hidden);
});

on("click", "[data-copies]", async (button) => {
  await navigator.clipboard.writeText(button.previousElementSibling.textContent);
  toast("Copied. It runs as it is in nerpipe sql.");
});
