// Text with its mentions drawn as bars, stacked so that a longer one lies below those that it holds.

// Mentions come shortest first. Each takes the lane below all that it overlaps.
function assignLanes(mentions) {
  const placed = [];
  for (const mention of mentions) {
    const overlapped = placed.filter((other) => other.start < mention.end && mention.start < other.end);
    placed.push({ ...mention, lane: Math.max(-1, ...overlapped.map((other) => other.lane)) + 1 });
  }
  return placed;
}

function stackedSpans(sample, canOpen, open) {
  const characters = Array.from(sample.text); // Offsets count code points, not UTF-16 units.
  const slice = (start, end) => characters.slice(start, end).join("");
  const mentions = assignLanes(sample.mentions);
  const cuts = [...new Set([0, characters.length, ...mentions.flatMap(({ start, end }) => [start, end])])];
  cuts.sort((a, b) => a - b);

  function bar(mention, start, end) {
    const light = (isOn) => mention.bars.forEach((part) => part.classList.toggle("lit", isOn));
    const part = html("i", {
      class: [`lane-${mention.lane % 4}`, mention.start === start && "opens", mention.end === end && "closes",
        canOpen(mention.id) && "listed"].filter(Boolean).join(" "),
      style: `--lane: ${mention.lane}`,
      title: `${slice(mention.start, mention.end)} (${mention.label}, ${mention.score.toFixed(2)})`,
      onmouseenter: () => light(true),
      onmouseleave: () => light(false),
      onclick: () => canOpen(mention.id) && open(mention.id),
    });
    (mention.bars ??= []).push(part);
    return part;
  }

  const pieces = cuts.slice(1).map((end, index) => {
    const start = cuts[index];
    const covering = mentions.filter((mention) => mention.start <= start && end <= mention.end);
    if (!covering.length) return slice(start, end);
    const text = slice(start, end).replace(/\s+/g, " ");
    return html("span", { class: "piece" }, text, covering.map((mention) => bar(mention, start, end)));
  });
  const lanes = Math.max(...mentions.map((mention) => mention.lane)) + 1;
  return html("p", { class: "spans", dir: "auto", style: `--lanes: ${lanes}` }, pieces, sample.is_cut && " …");
}
