// Tiles, moves and events, read and written as dominosim's protocol has them.
import manifest from "./manifest.js";

/** A mistake in what the host gave. It becomes `{error}`. */
export class Mistake extends Error {}

const UNUSED = -1;
const LONGEST = 100;
const { places, actions } = manifest;
const TILE = String.raw`[\[(]?\s*(\d{1,2})\s*[-|:/,\u2010-\u2015\u2212]\s*(\d{1,2})(?!\d)(?:\s*[\])])?`;
const MOVE = String.raw`${TILE}(?:\s*(?:@|at|onto|on|to|against)\s*(.+?))?`;
const whole = (pattern) => new RegExp(`^(?:${pattern})$`);
const patterns = {
  tile: whole(`(?:the )?${TILE}`),
  move: whole(MOVE),
  event: whole(String.raw`(?:(?:seat\s*)?(\d)\s*:?\s*)?([a-z]+)(?:\s*${MOVE})?(?:\s+for\s+(\d{1,4}))?`),
  place: whole(String.raw`(?:(?:the )?(?:place|train) ?)?(\d{1,2})|(?:seat|player) ?(\d)'?s? train`),
  end: whole(
    String.raw`(?:the |an? )?(?:(open|single|plain|double)[ -]?)?(1[0-5]|\d|${places.spelled.join("|")})(?: end)?`,
  ),
};
const inWords = Object.entries(places.words).map(([words, code]) => [whole(words), code]);
const VERBS = { engine: "engine", draws: "draw", plays: "play", passes: "pass" };

export const quoted = (given) => (typeof given === "string" ? `'${given.slice(0, LONGEST)}'` : typeof given);

function match(kind, text) {
  if (typeof text !== "string" || text.length > LONGEST) return null;
  const plain = text.replaceAll("\ufeff", "").replaceAll("\u2019", "'").toLowerCase();
  return patterns[kind].exec(plain.trim().replace(/\s+/g, " "));
}

function against(a, b, ...there) {
  if (!there.includes(a)) [a, b] = [b, a];
  return there.includes(a) ? [a, b, places.tile - (there[0] + there[1] - a)] : null;
}

/** The halves and the place, or null if the words for the place mean nothing. */
function moveIn(first, second, words) {
  const [a, b] = [first, second].map((half) => Number(half ?? UNUSED));
  if (words === undefined) return [a, b, UNUSED];
  const [place, end, tile] = ["place", "end", "tile"].map((kind) => patterns[kind].exec(words));
  if (place) return [a, b, Number(place[1] ?? place[2])];
  if (end) {
    const number = places.spelled.includes(end[2]) ? places.spelled.indexOf(end[2]) : Number(end[2]);
    if (end[1] === "double") return against(a, b, number, number);
    return [a, b, (end[1] === "single" || end[1] === "plain" ? places.single : places.number) - number];
  }
  if (tile) return against(a, b, Number(tile[1]), Number(tile[2]));
  const named = inWords.find(([pattern]) => pattern.test(words));
  return named ? [a, b, named[1]] : null;
}

/** The tiles of a list or of one text, as the module's codes. */
export function readHand(hand) {
  const texts = typeof hand === "string" ? hand.match(new RegExp(String.raw`${TILE}|[^\s,;\ufeff]+`, "g")) : hand;
  return Array.from(texts ?? [], (text) => {
    const found = match("tile", text);
    if (!found) throw new Mistake(`${quoted(text)} is not a tile. Write one as 6-4.`);
    return found[1] > 15 || found[2] > 15 ? UNUSED : 16 * found[1] + Number(found[2]);
  });
}

/** A step of the module: seat, action, a, b, place and points. */
export function readPlay(text) {
  const found = match("move", text);
  const move = found && moveIn(...found.slice(1));
  if (!move) throw new Mistake(`${quoted(text)} is not a move. Write one as 6-4 or 6-4@1.`);
  return [UNUSED, actions.indexOf("play"), ...move, UNUSED];
}

export function readEvent(text) {
  const [, seat, verb, a, b, words, points] = match("event", text) ?? [];
  const action = Object.hasOwn(VERBS, verb) ? VERBS[verb] : verb;
  const move = Object.values(VERBS).includes(action) && moveIn(a, b, words);
  const wellFormed =
    (seat !== undefined || action === "engine") &&
    (action === "play" || (words === undefined && !Number(points))) &&
    (action === "draw" || (a === undefined) === (action === "pass"));
  if (!move || !wellFormed) {
    throw new Mistake(
      `${quoted(text)} is not an event. Write a seat and what it did: '0 plays 6-4@1', '1 draws',` +
        " '1 passes' or '2 engine 12-12'.",
    );
  }
  const scored = Number(points) || (action === "play" ? UNUSED : 0);
  return [Number(seat ?? UNUSED), actions.indexOf(action), ...move, scored];
}

export const moveText = (code) => `${(code >> 4) & 15}-${code & 15}@${code >> 8}`;

export function eventText([seat, code, a, b, place, points]) {
  const who = seat === UNUSED ? "" : `seat ${seat} `;
  if (actions[code] === "engine") return `${who}engine ${a}-${b}`;
  if (actions[code] !== "play") return who + (actions[code] === "draw" ? "draws" : "passes");
  return `${who}plays ${a}-${b}@${place}${points ? ` for ${points}` : ""}`;
}

/** The set, in the module's order: 0-0, 1-0, 1-1, 2-0 and so on. */
export const TILES = Array.from({ length: manifest.rules.options.set + 1 }, (_, high) =>
  Array.from({ length: high + 1 }, (_, low) => `${high}-${low}`),
).flat();
