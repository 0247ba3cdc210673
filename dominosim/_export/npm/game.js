// A game that deals, lists moves, plays and scores. The module follows it afresh at each play.
import { NOT_GIVEN, orError, seedNumber } from "./host.js";
import manifest from "./manifest.js";
import { Mistake, TILES, eventText, moveText, readPlay } from "./words.js";

const { players } = manifest.rules;

function positionIn(host) {
  const [turn, over] = [host.number("turn"), host.number("over") === 1];
  const moves = host.numbers("move", host.number("moves")).map(moveText);
  const [holders, points] = [host.numbers("holder", TILES.length), host.numbers("points", moves.length)];
  const seats = Array.from({ length: players }, (_, seat) => seat);
  return {
    round: host.number("round"),
    turn: turn < 0 ? null : turn,
    ending: manifest.endings[host.number("ending")] ?? null,
    over,
    wins: over ? host.fractions("wins") : null,
    scores: host.numbers("scores"),
    startScores: host.numbers("start_scores"),
    outs: host.numbers("outs"),
    forcedLead: host.number("forced_lead") === 1,
    hands: seats.map((seat) => TILES.filter((_, index) => holders[index] === seat)),
    boneyard: host.number("boneyard"),
    ends: host.numbers("ends", host.number("places")),
    count: host.number("count"),
    markers: seats.filter((seat) => (host.number("markers") >> seat) & 1),
    history: host.events().map(eventText),
    moves,
    points: Object.fromEntries(moves.map((move, index) => [move, points[index]])),
  };
}

export function gameClass(host, ask) {
  return class Game {
    #seed;
    #deal;
    #steps = [];
    plays = [];
    finishedRounds = [];

    constructor({ seed = 0, deal = 0 } = {}) {
      [this.#seed, this.#deal] = [seedNumber("seed", seed), seedNumber("deal", deal)];
      this.#show(this.#follow(this.#steps));
    }

    play(move) {
      return orError(() => {
        if (this.#steps.length >= manifest.limits.plays) {
          throw new Mistake(`A game may have ${manifest.limits.plays} plays.`);
        }
        const [steps, round, at] = [[...this.#steps, readPlay(move)], this.round, this.history.length];
        const position = this.#follow(steps);
        this.#steps = steps;
        this.plays.push(move);
        this.#show(position);
        return { event: (this.finishedRounds[round] ?? this).history[at] };
      });
    }

    request() {
      return {
        ...{ seat: this.turn, round: this.round, hand: this.hands[this.turn], history: this.history },
        ...{ scores: this.scores, start_scores: this.startScores, outs: this.outs },
        ...{ forced_lead: this.forcedLead, seed: this.#seed <= Number.MAX_SAFE_INTEGER ? Number(this.#seed) : this.#seed },
      };
    }

    ask(agent, more = {}) {
      return this.over ? { error: "The game is over." } : ask({ ...this.request(), ...more, agent });
    }

    #follow(steps, lastRound = NOT_GIVEN) {
      host.put("seed", this.#seed);
      host.put("deal", this.#deal);
      host.put("round", lastRound);
      host.putSteps(steps);
      host.call("game");
      return positionIn(host);
    }

    #show(position) {
      Object.assign(this, position);
      while (this.finishedRounds.length < this.round + this.over) {
        this.finishedRounds.push(this.#follow(this.#steps, this.finishedRounds.length));
      }
    }
  };
}
