// Show suggestions under a field as the reader types, following the ARIA pattern for a combobox.

const asking = new Set();
let offered = { names: [], texts: [] };

function closeSuggestions() {
  find("#suggestions")?.remove();
  offered = { names: [], texts: [] };
  for (const field of findAll("[data-suggests]")) {
    field.setAttribute("aria-expanded", "false");
    field.removeAttribute("aria-activedescendant");
    field.removeAttribute("aria-controls");
  }
}

function showSuggestions(field) {
  const chosen = find("#suggestions [aria-selected=true]")?.offer;
  const offers = [...offered.names, ...offered.texts];
  const list = element("ul", { id: "suggestions", role: "listbox", ariaLabel: "Suggestions" });
  for (const [index, offer] of offers.entries()) {
    const className = offered.texts.includes(offer) ? "in-text" : "";
    const parts = [element("bdi", {}, offer.label), " ", badge(offer.type), element("small", {}, offer.detail)];
    list.append(element("li", { id: `suggestion-${index}`, role: "option", className, offer }, ...parts));
  }
  if (!offers.length) {
    const hint = field.dataset.suggests === "all" ? source.searchHint : "No term or entity starts so.";
    list.append(element("li", { role: "option", ariaDisabled: "true", className: "none" }, hint));
  }
  find("#suggestions")?.remove();
  field.after(list);
  field.setAttribute("aria-expanded", "true");
  field.setAttribute("aria-controls", list.id);
  select(field, findAll("li", list).find((option) => chosen && option.offer?.href === chosen.href));
  announce(`${offers.length} suggestions`);
}

function select(field, option) {
  for (const other of findAll("#suggestions li")) other.ariaSelected = String(other === option);
  if (option) field.setAttribute("aria-activedescendant", option.id);
  else field.removeAttribute("aria-activedescendant");
  option?.scrollIntoView({ block: "nearest" });
}

// Only one request of each kind runs at a time. If the reader types more meanwhile, another request follows
// it.
async function suggest(field, kind) {
  if (asking.has(kind)) return;
  const words = field.value.trim();
  asking.add(kind);
  const offers = await source.suggest(kind, words).catch(() => []);
  asking.delete(kind);
  if (document.activeElement !== field || !field.value.trim() || field.isSettled) return;
  const isCurrent = words === field.value.trim();
  if (isCurrent || kind === "names") {
    offered[kind] = offers;
    showSuggestions(field);
  }
  if (!isCurrent) suggest(field, kind);
}

function take(field, offer) {
  field.isSettled = true;
  closeSuggestions();
  if (field.dataset.suggests === "all") go(offer.href);
  else field.value = offer.label;
}

let pauseTimer;

on("input", "[data-suggests]", (field) => {
  field.isSettled = false;
  offered.texts = [];
  clearTimeout(pauseTimer);
  if (!field.value.trim()) return closeSuggestions();
  suggest(field, "names");
  // Searching the texts is slower than searching the names, so it waits for a pause in the typing.
  if (field.dataset.suggests === "all" && field.value.trim().length > 2) {
    pauseTimer = setTimeout(() => suggest(field, "texts"), 400);
  }
});

on("keydown", "[data-suggests]", (field, event) => {
  const options = findAll("#suggestions li").filter((option) => option.offer);
  const at = options.findIndex((option) => option.ariaSelected === "true");
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    const step = event.key === "ArrowDown" ? 1 : at < 0 ? 0 : -1;
    select(field, options[(at + step + options.length) % options.length]);
  } else if (event.key === "Enter" && at >= 0) {
    take(field, options[at].offer);
  } else if (event.key === "Escape" && find("#suggestions")) {
    field.isSettled = true;
    closeSuggestions();
  } else {
    if (event.key === "Enter") field.isSettled = true;
    return;
  }
  event.preventDefault();
});

on("mousedown", "#suggestions", (_, event) => event.preventDefault()); // The field keeps the focus.
on("click", "#suggestions li", (option, event) => {
  event.preventDefault();
  if (option.offer) take(option.parentElement.previousElementSibling, option.offer);
});
on("focusout", "[data-suggests]", closeSuggestions);

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.closest("input, select") || !find("#search")) return;
  event.preventDefault();
  find("#search").select();
});
