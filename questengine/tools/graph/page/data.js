// The map's data, and the only two ways that it reaches the page: both make text, never markup.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const quests = new Map(data.quests.map((quest) => [quest.key, quest]));
const gates = new Map(data.gates.map((gate) => [gate.key, gate]));
const groups = new Map(Object.entries(data.groups));
const linksInto = Map.groupBy(data.links, (link) => link.target);
const linksFrom = Map.groupBy(data.links, (link) => link.source);

function html(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

function svg(parent, tag, attributes, text) {
  const element = document.createElementNS(byId("map").namespaceURI, tag);
  for (const name in attributes) element.setAttribute(name, attributes[name]);
  if (text) element.textContent = text;
  return parent.appendChild(element);
}

function button(className, onclick, ...children) {
  return Object.assign(html("button", className, ...children), { onclick });
}

function markOf(quest) {
  if (quest.unreachable) return "unreachable";
  return quest.problems.map((problem) => problem.severity).sort()[0] ?? "";
}

const looksOf = (quest) => `${quest.state} ${markOf(quest)}`;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const DOT = " \u00b7 ";
