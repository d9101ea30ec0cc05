// Drawing. A sheet is in the page only while it shows, and gets its words only once they can be read.

const READABLE = 0.3;
const ruler = document.createElement("canvas").getContext("2d");
const family = getComputedStyle(document.body).fontFamily;
const shapes = new Map(); // by link, and by the key of a quest
const highlights = { selected: new Set(), related: new Set(), match: new Set() };
const FORBIDDING = ["not done", "not active"];

function clipped(text, width, font) {
  ruler.font = `${font} ${family}`;
  if (ruler.measureText(text).width <= width) return text;
  const letters = [...text].slice(0, Math.ceil(width / 4));
  while (letters.length && ruler.measureText(`${letters.join("")}\u2026`).width > width) letters.pop();
  return `${letters.join("").trimEnd()}\u2026`;
}

// On two lines if need be: broken at a space, or anywhere in a script that has none.
function wrapped(text, width, font) {
  const first = clipped(text, width, font);
  if (first === text) return [text];
  const space = text.lastIndexOf(" ", first.length - 1);
  const cut = space > first.length / 3 ? space : first.length - 1;
  return [text.slice(0, cut), clipped(text.slice(cut).trim(), width, font)];
}

function remember(subject, shape) {
  shapes.set(subject, shape);
  for (const name in highlights) shape.classList.toggle(name, highlights[name].has(subject));
  return shape;
}

function highlight(name, subjects) {
  for (const subject of highlights[name]) shapes.get(subject)?.classList.remove(name);
  highlights[name] = new Set(subjects);
  for (const subject of highlights[name]) shapes.get(subject)?.classList.add(name);
}

// From the right of one box to the left of the other, by way of the points that Dagre chose.
function pathOf(link, between) {
  const [from, to] = [places.get(link.source), places.get(link.target)];
  if (from === to) return `M${from.x + 70} ${from.y}c-10 -18 40 -18 30 0`;
  const side = (box, right) => ({ x: box.x + (right ? box.width : 0), y: box.y + box.height / 2 });
  const forward = from.x < to.x;
  const shift = forward ? 0 : 12; // keeps the way back clear of the way there
  const ends = [side(from, forward), side(to, !forward)].map(({ x, y }) => ({ x, y: y + shift }));
  const points = [ends[0], ...(between.length > 1 || link.label ? between : []), ends[1]];
  // A gate is narrower than the quests above and below it, so a link runs straight until it is past them.
  const beside = (QUEST.width - GATE.width) / 2;
  if (gates.has(link.target) && ends[1].x - points.at(-2).x > beside) {
    points.splice(-1, 0, { x: ends[1].x - beside, y: ends[1].y });
  }
  if (gates.has(link.source) && points[1].x - ends[0].x > beside) {
    points.splice(1, 0, { x: ends[0].x + beside, y: ends[0].y });
  }
  const curves = points.slice(1).map(({ x, y }, n) => {
    const middle = (points[n].x + x) / 2;
    return `C${middle} ${points[n].y} ${middle} ${y} ${x} ${y}`;
  });
  return `M${points[0].x} ${points[0].y}${curves.join("")}`;
}

function drawLink(parent, link, between, more = "") {
  const looks = [link.optional && "optional", link.kind === "item" && "item", more];
  if (FORBIDDING.includes(link.kind)) looks.push("forbids");
  const attributes = { class: ["link", ...looks.filter(Boolean)].join(" "), d: pathOf(link, between) };
  remember(link, svg(parent, "path", attributes));
}

function drawShapes(sheet) {
  const layer = (sheet.layer = svg(byId("view"), "g", {}));
  svg(layer, "rect", { class: "sheet", rx: 12, ...sheet.box });
  sheet.groups.forEach((name, n) => {
    const box = boxOn(sheet, sheet.boxes[n]);
    const group = svg(layer, "g", { class: "group" });
    svg(group, "rect", { rx: 10, ...box });
    const label = clipped(`only one of: ${name}`, box.width - 20, "11px");
    svg(group, "text", { class: "note words", x: box.x + 10, y: box.y + 15 }, label);
  });
  sheet.links.forEach((link, n) => {
    const between = sheet.routes[n].points.slice(1, -1);
    drawLink(layer, link, between.map(({ x, y }) => ({ x: sheet.origin.x + x, y: sheet.origin.y + y })));
  });
  for (const key of sheet.keys) {
    const [{ x, y, width, height }, quest] = [places.get(key), quests.get(key)];
    const looks = quest ? `quest ${looksOf(quest)} ${quest.scripted ? "scripted" : ""}` : "gate";
    const shape = remember(key, svg(layer, "g", { class: looks, "data-key": key }));
    svg(shape, "rect", { x, y, width, height, rx: quest ? 8 : 11 });
    for (const link of linksInto.get(key) ?? []) if (link.source === key) drawLink(layer, link, []);
  }
}

function drawWords(sheet) {
  const words = (sheet.words = svg(sheet.layer, "g", { class: "words" }));
  const heading = clipped(sheet.name, sheet.width, "600 13px");
  svg(words, "text", { class: "heading", x: sheet.origin.x, y: sheet.box.y + 26 }, heading);
  sheet.links.forEach((link, n) => {
    if (!link.label) return;
    const at = { x: sheet.origin.x + sheet.routes[n].x, y: sheet.origin.y + sheet.routes[n].y + 4 };
    svg(words, "text", { class: "note middle label", ...at }, clipped(link.label, 150, "11px"));
  });
  for (const key of sheet.keys) {
    const [{ x, y, width }, quest] = [places.get(key), quests.get(key)];
    const inside = svg(shapes.get(key), "g", { class: "words" });
    if (!quest) {
      svg(inside, "text", { class: "note middle", x: x + width / 2, y: y + 15 }, gates.get(key).needs);
      continue;
    }
    const repeat = { once: "", always: "repeats" }[quest.repeat] ?? quest.repeat;
    const id = quest.name.includes(quest.id) ? "" : quest.id;
    const notes = [id, quest.state, quest.scripted && "scripted", ...quest.thresholds, repeat].filter(Boolean);
    svg(inside, "title", {}, quest.name);
    const lines = wrapped(quest.name, width - 18, "600 13px");
    const top = y + 34 - 8 * lines.length;
    lines.forEach((line, n) => svg(inside, "text", { class: "name", x: x + 10, y: top + 16 * n }, line));
    const note = clipped(notes.join(DOT), width - 16, "11px");
    svg(inside, "text", { class: "note", x: x + 10, y: top + 16 * lines.length + 1 }, note);
    if (markOf(quest)) {
      svg(inside, "circle", { cx: x + width - 2, cy: y + 2, r: 9 });
      svg(inside, "text", { class: "badge", x: x + width - 2, y: y + 6.5 }, quest.unreachable ? "\u00d7" : "!");
    }
  }
}

function drawWhatShows() {
  const view = viewBox();
  const readable = camera.scale >= READABLE;
  byId("map").classList.toggle("far", !readable);
  for (const sheet of sheets) {
    const { x, y, width, height } = sheet.box;
    if (x > view.x + view.width || y > view.y + view.height || x + width < view.x || y + height < view.y) {
      sheet.layer?.remove();
      continue;
    }
    if (!sheet.layer) drawShapes(sheet);
    if (readable && !sheet.words) drawWords(sheet);
    if (sheet.layer.nextSibling === null) byId("view").prepend(sheet.layer);
  }
}

// Links between the parts of a chain that was cut lie over the sheets.
const distant = svg(byId("view"), "g", {});
for (const link of data.links) {
  if (places.get(link.source).sheet !== places.get(link.target).sheet) drawLink(distant, link, [], "distant");
}
