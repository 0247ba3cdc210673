// Domino bots, exported by dominosim.
import { gameClass } from "./game.js";
import { Host, NOT_GIVEN, orError, seedNumber, wholeNumber } from "./host.js";
import manifest from "./manifest.js";
import { Mistake, TILES, moveText, quoted, readEvent, readHand } from "./words.js";

const { rules } = manifest;
const agents = manifest.agents.map((agent) => agent.name);
const MOST_TILES = 136;
const BONEYARD = 8; // its row of the beliefs
const given = (value) => value !== undefined && value !== null;

async function bytesOf(source) {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (String(source).startsWith("file:")) {
    const files = "node:fs/promises"; // in a variable, so that bundlers leave it alone
    return (await import(/* @vite-ignore */ /* webpackIgnore: true */ files)).readFile(new URL(source));
  }
  const response = await fetch(source);
  if (!response.ok) throw new Error(`Cannot fetch ${source}: status ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
}

function checkRules(request) {
  const named = { rules: [request.rules, rules.preset], players: [request.players, rules.players] };
  for (const [key, value] of Object.entries(request.options ?? {})) named[key] = [value, rules.options[key]];
  for (const [key, [asked, own]] of Object.entries(named)) {
    if (given(asked) && (typeof asked === "object" || String(asked).toLowerCase() !== String(own))) {
      throw new Mistake(`This export is for ${key}=${own}. Leave that out, or export again.`);
    }
  }
}

function listOf(name, value, most) {
  if (!(Array.isArray(value) || typeof value === "string")) throw new Mistake(`${name} takes a list or a text.`);
  if (value.length > (typeof value === "string" ? 20 * most : most)) {
    throw new Mistake(`${name} is too long: it may have ${most} items.`);
  }
  return value;
}

function putRequest(host, request) {
  if (typeof request !== "object" || request === null || Array.isArray(request)) {
    throw new Mistake("A request is an object, with an agent, a seat and a hand.");
  }
  const unknown = Object.keys(request).find((key) => !manifest.keys.includes(key));
  if (unknown !== undefined) throw new Mistake(`A request has no key ${quoted(unknown)}.`);
  if (!agents.includes(request.agent)) throw new Mistake(`The agent must be one of: ${agents.join(", ")}.`);
  checkRules(request);
  for (const name of ["forced_lead", "beliefs"]) {
    if (given(request[name]) && typeof request[name] !== "boolean") throw new Mistake(`${name} takes true or false.`);
    host.put(name, Number(request[name] ?? (name === "beliefs" ? 0 : NOT_GIVEN)));
  }
  for (const name of ["scores", "start_scores", "outs"]) {
    const numbers = request[name];
    if (given(numbers) && !(Array.isArray(numbers) && numbers.length === rules.players)) {
      throw new Mistake(`Give ${name} as one number for each of the ${rules.players} seats.`);
    }
    host.put(name, given(numbers) ? Array.from(numbers, (each) => wholeNumber(name, each)) : NOT_GIVEN);
  }
  const hand = listOf("hand", readHand(listOf("hand", request.hand, MOST_TILES)), MOST_TILES);
  let history = listOf("history", request.history ?? [], manifest.limits.history);
  if (typeof history === "string") history = history.split(/[\n;]/).filter((line) => line.trim());
  host.putSteps(Array.from(listOf("history", history, manifest.limits.history), readEvent));
  host.put("agent", agents.indexOf(request.agent));
  host.put("seat", wholeNumber("seat", request.seat));
  host.put("round", wholeNumber("round", request.round ?? 0));
  host.put("seed", seedNumber("seed", request.seed ?? 0));
  host.put("tiles", hand.length);
  host.put("hand", hand);
  return [history, { seat: request.seat, hand: hand.length }];
}

function moveIn(host) {
  if (host.number("choice") < 0) return { move: null, action: manifest.actions[host.number("action")] };
  const moves = host.numbers("move", host.number("moves")).map(moveText);
  const valued = host.fractions("values", moves.length).map((value, index) => [moves[index], value]);
  const values = valued.filter(([, value]) => Number.isFinite(value)).sort((one, other) => other[1] - one[1]);
  return { move: moves[host.number("choice")], values: Object.fromEntries(values) };
}

function beliefsIn(host, seat) {
  const [counts, worlds] = [host.numbers("beliefs.owner", (BONEYARD + 1) * MOST_TILES), host.number("beliefs.worlds")];
  const owners = [...Array(rules.players).keys(), BONEYARD].filter((owner) => owner !== seat);
  const rows = TILES.map((tile, index) => [
    tile,
    owners.map((owner) => [owner === BONEYARD ? "boneyard" : owner, counts[owner * MOST_TILES + index] / worlds]),
  ]);
  const unseen = rows.filter(([, chances]) => chances.some(([, chance]) => chance)).reverse();
  return Object.fromEntries(unseen.map(([tile, chances]) => [tile, Object.fromEntries(chances)]));
}

export async function load({
  wasm = new URL("./bots.wasm", import.meta.url),
  weights = new URL("./bots.weights", import.meta.url),
} = {}) {
  const [module, data] = await Promise.all([wasm, weights].map(bytesOf));
  const host = new Host((await WebAssembly.instantiate(module)).instance, data);
  const ask = (request) =>
    orError(() => {
      host.call("ask", ...putRequest(host, request));
      return request.beliefs ? { ...moveIn(host), beliefs: beliefsIn(host, request.seat) } : moveIn(host);
    });
  return { agents: [...agents], rules: structuredClone(rules), ask, Game: gameClass(host, ask) };
}
