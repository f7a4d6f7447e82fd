// A click on some underlined words lists the mentions that cover them.

function closeMentions() {
  find(".popover")?.remove();
  for (const lit of findAll(".mention.lit")) lit.classList.remove("lit");
}

document.addEventListener("click", (event) => {
  if (event.target.closest(".popover")) return;
  closeMentions();
  const innermost = event.target.closest("[data-mention]");
  if (!innermost || String(getSelection())) return;
  const text = innermost.closest(".annotated");
  const entries = findAll(".mentions li", text);
  const popover = element("ul", { className: "popover" });
  for (let one = innermost; one; one = one.parentElement.closest("[data-mention]")) {
    popover.append(entries[one.dataset.mention].cloneNode(true));
    for (const piece of findAll(`[data-mention="${one.dataset.mention}"]`, text)) piece.classList.add("lit");
  }
  text.append(popover);
  const frame = text.getBoundingClientRect();
  popover.style.top = `${event.clientY - frame.top + 24}px`;
  popover.style.left = `${Math.max(0, Math.min(event.clientX - frame.left - 24, frame.width - popover.offsetWidth))}px`;
});

document.addEventListener("keydown", (event) => event.key === "Escape" && closeMentions());
