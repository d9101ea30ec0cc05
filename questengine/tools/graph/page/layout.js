// Where everything goes. Dagre lays out each chain, and the chains are packed in rows.

const QUEST = { width: 152, height: 60 };
const GATE = { width: 36, height: 22 };
const PAD = 18;
const HEADING = 26;
const GAP = 22;
const GAPS_KEPT = 20; // so that a chain stays near those with like IDs
const LONERS_PER_SHEET = 60;
const labelWidth = (link) => (link.label ? Math.min(link.label.length * 6 + 10, 150) : 0);
const layouts = new Map(); // by shape: most chains have the same shape as some other

function runDagre({ isGate, edges, clusters }) {
  const graph = new dagre.graphlib.Graph({ multigraph: true, compound: clusters.length > 0 });
  graph.setGraph({ rankdir: "LR", nodesep: 16, edgesep: clusters.length ? 26 : 12, ranksep: 34 });
  isGate.forEach((gate, n) => graph.setNode(`n${n}`, { ...(gate ? GATE : QUEST) }));
  clusters.forEach((members, n) => {
    graph.setNode(`c${n}`, {});
    for (const member of members) graph.setParent(`n${member}`, `c${n}`);
  });
  const routes = edges.map(([, , width]) => ({ width, height: width && 14, labelpos: "c" }));
  // Backwards, since Dagre puts the last link on top.
  for (const [n, [from, to]] of [...edges.entries()].reverse()) {
    graph.setEdge(`n${from}`, `n${to}`, routes[n], `e${n}`);
  }
  dagre.layout(graph);
  const { width, height } = graph.graph();
  const nodes = isGate.map((_, n) => graph.node(`n${n}`));
  return { width, height, nodes, routes, boxes: clusters.map((_, n) => graph.node(`c${n}`)) };
}

function chainSheet({ name, keys }) {
  const place = new Map(keys.map((key, n) => [key, n]));
  const links = keys
    .flatMap((key) => linksInto.get(key) ?? [])
    .filter((link) => place.has(link.source) && link.source !== link.target);
  const grouped = keys.filter((key) => groups.has(quests.get(key)?.group));
  const members = Map.groupBy(grouped, (key) => quests.get(key).group);
  const shape = {
    isGate: keys.map((key) => gates.has(key)),
    edges: links.map((link) => [place.get(link.source), place.get(link.target), labelWidth(link)]),
    clusters: [...members.values()].map((inGroup) => inGroup.map((key) => place.get(key))),
  };
  const signature = JSON.stringify(shape);
  if (!layouts.has(signature)) layouts.set(signature, runDagre(shape));
  return { name, keys, links, groups: [...members.keys()], ...layouts.get(signature) };
}

function lonerSheets() {
  const chained = new Set(data.chains.flatMap((chain) => chain.keys));
  const loners = [...quests.keys()].filter((key) => !chained.has(key));
  const [across, down] = [QUEST.width + 14, QUEST.height + 14];
  const made = [];
  for (let start = 0; start < loners.length; start += LONERS_PER_SHEET) {
    const keys = loners.slice(start, start + LONERS_PER_SHEET);
    const columns = Math.min(keys.length, 6);
    const nodes = keys.map((_, n) => ({
      ...QUEST,
      x: (n % columns) * across + QUEST.width / 2,
      y: Math.floor(n / columns) * down + QUEST.height / 2,
    }));
    const range = loners.length > keys.length ? `, from ${quests.get(keys[0]).id}` : "";
    const size = { width: columns * across - 14, height: Math.ceil(keys.length / columns) * down - 14 };
    made.push({ name: `On their own${range}`, keys, nodes, links: [], routes: [], groups: [], ...size });
  }
  return made;
}

// Each sheet goes in the first gap with room for it, or else starts a row. Returns the box around them all.
function pack(all) {
  for (const sheet of all) {
    sheet.box = { width: sheet.width + 2 * PAD, height: sheet.height + 2 * PAD + HEADING };
  }
  const area = all.reduce((sum, { box }) => sum + (box.width + GAP) * (box.height + GAP), 0);
  const limit = all.reduce((most, { box }) => Math.max(most, box.width), Math.sqrt(area * 1.7));
  const whole = { x: 0, y: 0, width: 0, height: 0 };
  let gaps = [];
  for (const { box } of all) {
    let gap = gaps.find((each) => box.width <= each.width && box.height <= each.height);
    if (!gap) {
      gaps = gaps.slice(-GAPS_KEPT);
      gaps.push((gap = { x: 0, y: whole.height && whole.height + GAP, width: limit, height: box.height }));
      whole.height = gap.y + gap.height;
    }
    Object.assign(box, { x: gap.x, y: gap.y });
    whole.width = Math.max(whole.width, box.x + box.width);
    const [across, down] = [box.width + GAP, box.height + GAP];
    const right = { x: gap.x + across, y: gap.y, width: gap.width - across, height: gap.height };
    const below = { x: gap.x, y: gap.y + down, width: box.width, height: gap.height - down };
    const usable = [below, right].filter((each) => each.width > QUEST.width && each.height > QUEST.height);
    gaps.splice(gaps.indexOf(gap), 1, ...usable);
  }
  return whole;
}

const sheets = [...data.chains.map(chainSheet), ...lonerSheets()];
const whole = pack(sheets);
const places = new Map(); // the box and the sheet of each quest and gate
for (const sheet of sheets) {
  sheet.origin = { x: sheet.box.x + PAD, y: sheet.box.y + PAD + HEADING };
  sheet.keys.forEach((key, n) => places.set(key, { ...boxOn(sheet, sheet.nodes[n]), sheet }));
}

function boxOn({ origin }, { x, y, width, height }) {
  return { x: origin.x + x - width / 2, y: origin.y + y - height / 2, width, height };
}
