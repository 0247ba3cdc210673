// The memory that this package shares with its WebAssembly module.
import manifest from "./manifest.js";
import { Mistake, quoted } from "./words.js";

export const NOT_GIVEN = -1;
const STEP = 6; // numbers
const { players, options } = manifest.rules;

/** Give what `work` returns, or `{error}` if the host has made a mistake. */
export function orError(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof Mistake) return { error: error.message };
    throw error;
  }
}

export function wholeNumber(name, given) {
  if (!Number.isInteger(given) || given < 0 || given >= 2 ** 31) {
    throw new Mistake(`${name} takes a whole number from 0 up.`);
  }
  return given;
}

export function seedNumber(name, given) {
  const whole = typeof given === "bigint" || Number.isSafeInteger(given);
  if (!whole || given < 0 || given >= 2n ** 63n) {
    throw new Mistake(`${name} takes a whole number from 0 to 2^53 - 1, or a BigInt below 2^63.`);
  }
  return BigInt(given);
}

export class Host {
  #exports;
  #words;
  #floats;
  #longs;

  constructor({ exports }, weights) {
    const address = exports.open(weights.length);
    if (address) new Uint8Array(exports.memory.buffer).set(weights, address);
    if (!address || exports.load()) {
      throw new Error("The weights file is cut short, damaged, or from another export.");
    }
    const shared = [exports.memory.buffer, exports.exchange()];
    this.#exports = exports;
    this.#words = new Int32Array(...shared);
    this.#floats = new Float32Array(...shared);
    this.#longs = new BigInt64Array(...shared);
  }

  put(field, value) {
    const offset = manifest.offsets[`question.${field}`];
    if (typeof value === "bigint") this.#longs[offset / 8] = value;
    else if (typeof value === "number") this.#words[offset / 4] = value;
    else this.#words.set(value, offset / 4);
  }

  putSteps(steps) {
    const start = manifest.offsets["question.step"] / 4;
    steps.forEach((step, index) => this.#words.set(step, start + STEP * index));
    this.put("steps", steps.length);
  }

  number(field) {
    return this.#words[manifest.offsets[`reply.${field}`] / 4];
  }

  numbers(field, count = players, from = this.#words) {
    const start = manifest.offsets[`reply.${field}`] / 4;
    const found = [];
    for (let index = 0; index < count; index++) found.push(from[start + index]);
    return found;
  }

  fractions(field, count = players) {
    return this.numbers(field, count, this.#floats);
  }

  events() {
    const all = this.numbers("event", STEP * this.number("events"));
    return Array.from({ length: all.length / STEP }, (_, at) => all.slice(STEP * at, STEP * (at + 1)));
  }

  /** Call the module. `texts` are those of the steps, and `about` fills in the words of a cause. */
  call(entry, texts, about = {}) {
    const fault = this.#exports[entry]();
    if (!fault) return;
    const [culprit, turn] = [this.number("culprit"), this.number("turn")];
    const facts = {
      ...{ last_seat: players - 1, highest: options.set, round: this.number("round") },
      ...{ turn, mover: `seat ${turn}`, ending: manifest.endings[this.number("ending")] },
      ...{ held: this.numbers("held")[about.seat], ends: this.numbers("ends", this.number("places")) },
      ...{ scores: this.numbers("scores"), start_scores: this.numbers("start_scores"), ...about },
    };
    const words = manifest.causes[fault] ?? "That cannot have happened.";
    const cause = words.replace(/{(\w+)}/g, (_, name) => [facts[name]].flat().join(", "));
    const blamed = entry === "ask" && culprit >= 0;
    throw new Mistake(
      blamed ? `history[${culprit}], ${quoted(texts[culprit])}, cannot have happened. ${cause}` : cause,
    );
  }
}
