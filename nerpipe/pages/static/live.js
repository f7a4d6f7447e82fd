// Pages from the explorer's server, and news of a newer database.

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

// The publish that this answer set off is no news to the reader.
function expect(answer) {
  awaitedTicket = answer.ticket;
  return answer;
}

// Whether the publish with this ticket succeeded, once it has ended.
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

// A page is never replaced under a reader's eyes. The next one they open is new anyway.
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
