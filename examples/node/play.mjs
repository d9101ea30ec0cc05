// Plays "Rats in the mill" as a new player. Start `questengine serve` in the repository's root, or in a
// world made by `questengine init`, and run this from the same folder:
//
//     node examples/node/play.mjs

import { readFileSync } from "node:fs";
import { QuestClient } from "./client.mjs";

const MILLER = 1003;
const RAT = 101;

const url = process.env.QUESTENGINE_URL ?? "http://127.0.0.1:8080";
const token = process.env.QUESTENGINE_TOKEN || readFileSync(".questengine/token", "utf8").trim();
const quests = new QuestClient(url, token, { patience: 5000 });

// A game would teleport, send mail or show what a timer said.
const stop = new AbortController();
const following = quests.follow((effect) => console.log("effect:", JSON.stringify(effect)), stop.signal);

async function send(command) {
  const [reply] = await quests.run(command);
  if (!reply.ok) throw new Error(`${command.type} was refused (${reply.reason}): ${reply.detail}`);
  for (const message of reply.messages) console.log(message.text);
  for (const { kind, id, key, old, new: now } of reply.changes) {
    console.log(`  ${kind} ${key ?? id}: ${old} -> ${now}`);
  }
  return reply;
}

/** Click the NPC, and take the first option of each menu until the quest is accepted or handed in. */
async function talk(player, npc) {
  let reply = await send({ type: "Click", player, npc });
  while (reply.options.length && !reply.changes.some((change) => change.kind === "quest")) {
    console.log(`> ${reply.options[0].label}`);
    reply = await send({ type: "Choose", player, option: reply.options[0].id });
  }
}

// Too large for a Number. It is sent as a BigInt or a string, and comes back as a string.
const player = (BigInt(Date.now()) << 20n) + 1n;

await send({ type: "CreatePlayer", player, name: "Ada" });
await talk(player, MILLER);
await send({ type: "Report", players: [player], kind: "kill", target: RAT, count: 3 });
await talk(player, MILLER);

const { id, vars } = await quests.get(`/v1/players/${player}`);
console.log(`Player ${id} has ${vars.gold} gold.`);

stop.abort();
await following;
