// A whole game against exported bots, with no server. You have seat 0.
import { load, type Game, type Reply, type Request } from "bots";

const YOU = 0;
const PAUSE_MS = 500;
const thinker = new Worker(new URL("./thinker.ts", import.meta.url), { type: "module" });
const bots = await load();
const element = (id: string) => document.getElementById(id)!;
const level = element("level") as HTMLSelectElement;
let game: Game;

function make(tag: string, text: string, className = ""): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function think(request: Request): Promise<Reply> {
  const { port1, port2 } = new MessageChannel();
  thinker.postMessage(request, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

const nameOf = (seat: number) => (seat === YOU ? "You" : `Bot ${seat}`);

function status(): string {
  if (game.wins) return game.wins[YOU] === 1 ? "You won." : game.wins[YOU] ? "A tie." : "You lost.";
  return game.turn === YOU ? `Round ${game.round + 1}: your turn.` : `${nameOf(game.turn!)} is thinking…`;
}

function moveButton(move: string): HTMLElement {
  const [tile, place] = move.split("@");
  const where = game.ends.length ? ` on end ${Number(place) + 1}` : "";
  const button = make("button", tile + where + (game.points[move] ? `, for ${game.points[move]}` : ""));
  button.onclick = () => play(move);
  return button;
}

function show(): void {
  const scores = game.scores.map((score, seat) => `${nameOf(seat)}: ${score} points, ${game.hands[seat].length} tiles`);
  element("status").textContent = status();
  element("scores").textContent = scores.join(" · ");
  element("ends").replaceChildren(...game.ends.map((end, place) => make("span", `end ${place + 1}: ${end}`, "tile")));
  element("hand").replaceChildren(...game.hands[YOU].map((tile) => make("span", tile, "tile")));
  element("moves").replaceChildren(...(game.turn === YOU ? game.moves : []).map(moveButton));
  element("log").replaceChildren(...game.history.map((event) => make("li", event)).reverse());
}

async function goOn(): Promise<void> {
  const asked = game;
  show();
  if (game.over || game.turn === YOU) return;
  const pause = new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  const [reply] = await Promise.all([think({ ...game.request(), agent: level.value }), pause]);
  if (asked !== game) return; // another game has been dealt meanwhile
  if (reply.move) play(reply.move);
  else element("status").textContent = `The bot has no move: ${reply.error}`;
}

function play(move: string): void {
  game.play(move);
  void goOn();
}

function deal(): void {
  game = new bots.Game({ seed: crypto.getRandomValues(new Uint32Array(1))[0] });
  void goOn();
}

level.replaceChildren(...bots.agents.map((agent, index) => new Option(`Level ${index + 1}`, agent)));
element("deal").onclick = deal;
deal();
