// The selected quest: its panel, and what leads to it and from it.

function questRow(quest, note = "") {
  const row = [html("span", "", quest.name), html("small", "", [note, quest.id].filter(Boolean).join(DOT))];
  const made = button(`row ${looksOf(quest)}`, () => select(quest.key, true), ...row);
  return Object.assign(made, { title: quest.name });
}

function problemBox(problem) {
  const place = [problem.file, problem.line].filter(Boolean).join(":");
  const notes = [problem.help, `${problem.code}${DOT}${place}`].filter(Boolean);
  return html("div", `problem ${problem.severity}`, problem.message, notes.map((note) => html("small", "", note)));
}

// The quests one step away, looking through gates.
function neighbours(key, links, end, optional = false) {
  return (links.get(key) ?? []).flatMap((link) => {
    if (gates.has(link[end])) return neighbours(link[end], links, end, optional || link.optional);
    const notes = [link.label || ((optional || link.optional) && "any")];
    return [questRow(quests.get(link[end]), notes.filter(Boolean).join(DOT))];
  });
}

// Every link and quest that can be reached in one direction.
function lineage(key, links, end) {
  const keys = new Set([key]);
  const followed = [];
  for (const each of keys) {
    for (const link of links.get(each) ?? []) {
      followed.push(link);
      if (!FORBIDDING.includes(link.kind)) keys.add(link[end]);
    }
  }
  keys.delete(key);
  return [...keys, ...followed];
}

function goalLine(goal, staged) {
  const count = goal.progress === null ? `\u00d7${goal.count}` : `${goal.progress}/${goal.count}`;
  const notes = [staged && `stage ${goal.stage}`, goal.optional && "optional", goal.detail].filter(Boolean);
  return html("p", "", html("span", "count", count), goal.text, html("small", "", notes.join(DOT)));
}

function describe(quest) {
  const section = (title, parts) => (parts.length ? [html("h3", "", title), ...parts] : []);
  const lines = (texts) => texts.map((text) => html("p", "", text));
  const code = (texts) => lines(texts.filter(Boolean).map((text) => html("code", "", text)));
  const chips = [`Quest ${quest.id}`, quest.scripted && "Scripted: it has no table row", ...quest.rules];
  const staged = quest.objectives.some((goal) => goal.stage > 1);
  const rivals = (groups.get(quest.group) ?? []).filter((key) => key !== quest.key);
  const choices = quest.choices.length ? [`One of: ${quest.choices.join(", ")}`] : [];
  const close = button("", () => select(null), "\u00d7");
  return [
    Object.assign(close, { id: "close", ariaLabel: "Close" }),
    html("h2", "", quest.name),
    quest.state && html("span", `chip ${quest.state}`, quest.state),
    quest.completions > 1 && html("span", "chip", `Handed in ${counted(quest.completions, "time")}`),
    ...chips.filter(Boolean).map((text) => html("span", "chip", text)),
    ...quest.problems.map(problemBox),
    html("p", "", quest.description),
    ...section(`In ${data.player}'s way`, lines(quest.unmet)),
    ...section("Needs", [...neighbours(quest.key, linksInto, "source"), ...code([quest.requires])]),
    ...section(`Excludes (${quest.group})`, rivals.map((key) => questRow(quests.get(key)))),
    ...section("Objectives", quest.objectives.map((goal) => goalLine(goal, staged))),
    ...section("Starts with", lines(quest.start_items)),
    ...section("Rewards", lines([...quest.rewards, ...choices])),
    ...section("Given by", lines(quest.givers)),
    ...section("Handed in to", lines(String(quest.enders) === String(quest.givers) ? [] : quest.enders)),
    ...section("Leads to", neighbours(quest.key, linksFrom, "target")),
    ...section("Source", code([...new Set([quest.source, ...quest.scripts])])),
  ];
}

function select(key, goThere = false) {
  const [quest, panel] = [quests.get(key), byId("panel")];
  panel.hidden = !quest;
  panel.replaceChildren(html("div", "", quest ? describe(quest) : []));
  panel.scrollTop = 0;
  highlight("selected", quest ? [key] : []);
  highlight("related", [...lineage(key, linksInto, "source"), ...lineage(key, linksFrom, "target")]);
  history.replaceState(null, "", quest ? `#${quest.id}` : "#");
  if (!quest) return drawWhatShows();
  const [box, view] = [places.get(key), viewBox()];
  const isCovered = box.x + box.width > view.x + view.width || box.y + box.height > view.y + view.height;
  if (!goThere && !isCovered && camera.scale >= READABLE) return;
  if (scaleToFit(box.sheet.box) >= 0.6) centreOn(box.sheet.box);
  else centreOn(box, Math.max(camera.scale, 0.8));
}

byId("map").addEventListener("click", (event) => {
  if (dragged <= DRAG) select(event.target.closest(".quest")?.dataset.key);
});
