// Load pages from the explorer's server, and tell the reader when there is a newer database.

let chartLibrary;

const source = {
  prefix: "/",
  searchHint: "No term or entity starts so. Enter searches the text.",

  async load(isWhole) {
    const response = await fetch(location.href, { headers: isWhole ? { "X-Whole-Page": "1" } : {} });
    return find("#page", new DOMParser().parseFromString(await response.text(), "text/html"));
  },

  async suggest(kind, words) {
    const options = new URLSearchParams(new FormData(find("#search").form));
    options.set("q", words);
    options.set("of", kind);
    return (await fetch(`/suggest?${options}`)).json();
  },

  chartLibrary() {
    chartLibrary ??= new Promise((onload, onerror) => {
      document.head.append(element("script", { src: find("#chart-library").href, onload, onerror }));
    });
    return chartLibrary;
  },
};

const readState = async () => (await fetch("/state")).json();
let awaitedTicket = 0;
let knownVersion;

// Remember the ticket of the publish that the reader's own review started, so that it isn't announced as a
// refresh.
function expect(answer) {
  awaitedTicket = answer.ticket;
  return answer;
}

// Wait for the publish with this ticket to end, and return whether it succeeded.
async function published(ticket) {
  for (;;) {
    const state = await readState().catch(() => ({ done: ticket, error: "The explorer has stopped." }));
    if (state.done >= ticket) {
      if (state.error) toast(state.error, { isError: true });
      return !state.error;
    }
    await new Promise((resume) => setTimeout(resume, 200));
  }
}

// When the database has been refreshed, offer to show the page again, but never replace it while it is being
// read. The next page that the reader opens comes from the new database anyway.
async function followRefreshes() {
  const state = !document.hidden && (await readState().catch(() => null));
  if (!state || state.done < awaitedTicket) return;
  if (awaitedTicket && state.error) toast(state.error, { isError: true });
  if (!awaitedTicket && ![knownVersion, find("#page").dataset.version].includes(state.version)) {
    toast("The database has been refreshed.", { action: ["Show it", () => show(scrollY)], lasts: true });
  }
  [awaitedTicket, knownVersion] = [0, state.version];
}

setInterval(followRefreshes, 3000);
arrive(history.state?.top);
