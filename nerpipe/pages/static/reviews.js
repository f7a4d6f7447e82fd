// Send reviews to the server. A decision is shown at once, and an edit is shown once it has been published.

let sending = Promise.resolve();

// Send a review after all the earlier ones, and return the server's answer. If it fails, show why and return
// nothing.
function send(request) {
  const body = JSON.stringify({ corpus: find("main").dataset.corpus, ...request });
  sending = sending.then(async () => {
    try {
      const response = await fetch("/review", { method: "POST", body });
      const answer = await response.json();
      if (response.ok) return expect(answer);
      toast(answer.message, { isError: true });
    } catch {
      toast("The review was not stored. Is nerpipe explore still running?", { isError: true });
    }
  });
  return sending;
}

function showDecision(group, action) {
  for (const button of findAll(`[data-group="${group}"] [data-decide]`)) {
    button.ariaPressed = String(button.dataset.decide === action);
  }
}

async function decide(request, before) {
  showDecision(request.group, request.action);
  const answer = await send(request);
  if (!answer) return showDecision(request.group, before);
  toast(answer.message, { action: ["Undo", () => decide({ ...request, action: before }, request.action)] });
}

// Send an edit, and then show the page again. `id` is the id of the entity or term that is edited. After a
// renaming, the id tells it apart from any other that has the same name.
async function edit(request, id) {
  const { corpus } = find("main").dataset;
  const from = location.href;
  const answer = await send({ corpus, ...request });
  if (!answer) return;
  // The review page and the Watch button read the store of reviews, which already has the edit. Everything
  // else must wait for the publish.
  const isInStore = location.pathname === "/review" || document.activeElement.id === "watch";
  if (!isInStore) {
    toast(`${answer.message} Counting again…`, { lasts: true });
    if (!(await published(answer.ticket))) return;
  }
  const undo = async () => {
    await edit({ corpus, ...answer.undo });
    if (location.href !== from && request.action === "merge") go(from);
  };
  toast(answer.message, { action: answer.undo && ["Undo", undo] });
  if (location.href === from && ["merge", "rename"].includes(request.action)) {
    const address = new URL(from);
    address.searchParams.set("name", request.to);
    if (id) address.searchParams.set("id", id);
    else address.searchParams.delete("id");
    history.replaceState(null, "", address);
  }
  await show(scrollY);
}

on("click", "[data-decide]", (button) => {
  const { group, term } = button.parentElement.dataset;
  const before = find("[aria-pressed=true]", button.parentElement)?.dataset.decide ?? "undecide";
  const action = before === button.dataset.decide ? "undecide" : button.dataset.decide;
  decide({ corpus: find("main").dataset.corpus, action, name: term, group }, before);
});

on("click", "button[data-review]", (button) => edit(JSON.parse(button.dataset.review)));

on("submit", "form[data-review]", (form, event) => {
  event.preventDefault();
  edit({ ...JSON.parse(form.dataset.review), ...Object.fromEntries(new FormData(form)) }, form.dataset.id);
});

on("keydown", "#corrections", (_, event) => {
  if (event.key !== "Escape" || event.defaultPrevented) return;
  const opener = find("[aria-controls=corrections]");
  opener.click();
  opener.focus();
});

on("click", "[data-round]", async (button) => {
  button.textContent = "Ranking again…";
  await sending;
  await published(awaitedTicket);
  go(button.dataset.round);
});
