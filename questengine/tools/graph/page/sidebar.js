// Search, filters and the list of chains. This file runs last, and opens the map.

const MAX_ROWS = 200;
const FILTERS = ["unreachable", "error", "warning", "done", "ready", "active", "available", "failed", "locked"];
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
let filter = "";
let matches = [];

function wordsOf(quest) {
  const goals = quest.objectives.flatMap((goal) => [goal.text, goal.detail]);
  const lists = [quest.givers, quest.enders, quest.start_items, quest.rewards, quest.choices, goals];
  const texts = [quest.id, quest.name, quest.description, quest.group, quest.requires, ...lists.flat()];
  return (quest.words ??= folded(texts.join("\n")));
}

// An ID comes first, then names, then whatever mentions the words.
function find(query) {
  const words = query.split(/\s+/);
  const found = data.quests.filter(
    (quest) =>
      (!filter || filter === quest.state || filter === markOf(quest)) &&
      words.every((word) => wordsOf(quest).includes(word)),
  );
  const rank = (quest) => (quest.id === query ? 0 : folded(quest.name).includes(query) ? 1 : 2);
  const ranked = Map.groupBy(found, rank);
  return [0, 1, 2].flatMap((each) => ranked.get(each) ?? []);
}

function sheetRow(sheet) {
  const members = sheet.keys.map((key) => quests.get(key)).filter(Boolean);
  const worst = FILTERS.slice(0, 3).find((mark) => members.some((quest) => markOf(quest) === mark)) ?? "";
  const done = data.player === null ? "" : `${members.filter((quest) => quest.completions).length}/`;
  const row = [html("span", "", sheet.name), html("small", "", `${done}${members.length}`)];
  return button(`row ${worst}`, () => lookAt(sheet.box), ...row);
}

function listed(title, entries, row) {
  const rows = html("div", "");
  const more = button("row", showMore, html("small", "", "Show more"));
  function showMore() {
    rows.append(...entries.slice(rows.children.length, rows.children.length + MAX_ROWS).map((each) => row(each)));
    if (rows.children.length === entries.length) more.remove();
  }
  const made = html("section", "", html("h3", "", title), rows, more);
  showMore();
  return made;
}

function refresh() {
  const query = folded(byId("search").value.trim());
  const searching = Boolean(query || filter);
  matches = searching ? find(query) : [];
  highlight("match", matches.map((quest) => quest.key));
  byId("map").classList.toggle("filtered", searching);
  for (const chip of byId("filters").children) chip.ariaPressed = chip.value === filter;
  const lists = searching
    ? [listed(`${counted(matches.length, "quest")} found`, matches, questRow)]
    : [listed(sheets.length ? "Chains" : "This world has no quests yet", sheets, sheetRow)];
  if (!searching && data.problems.length) lists.push(listed("Other problems", data.problems, problemBox));
  byId("list").replaceChildren(...lists);
}

for (const value of FILTERS) {
  const count = data.quests.filter((quest) => value === quest.state || value === markOf(quest)).length;
  const toggle = () => {
    filter = filter === value ? "" : value;
    refresh();
  };
  const label = ["error", "warning"].includes(value) ? `with ${value}s` : value;
  const chip = button(`chip ${value}`, toggle, `${count.toLocaleString("en")} ${label}`);
  if (count) byId("filters").append(Object.assign(chip, { value }));
}

byId("search").addEventListener("input", refresh);
byId("search").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !matches.length) return;
  const at = matches.findIndex((quest) => highlights.selected.has(quest.key));
  select(matches[(at + 1) % matches.length].key, true);
});

function followAddress() {
  const key = `q${location.hash.slice(1)}`;
  if (quests.has(key)) select(key, true);
}

document.title = `${data.world}: quest map`;
byId("world").textContent = data.world;
byId("summary").textContent = [counted(quests.size, "quest"), counted(data.chains.length, "chain"), data.player]
  .filter(Boolean)
  .join(DOT);
addEventListener("hashchange", followAddress);
refresh();
lookAt(whole);
followAddress();
