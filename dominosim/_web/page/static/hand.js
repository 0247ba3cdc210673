// The person's tiles, and the choice of a tile and an end.
import { markEnds, scrollToEnd } from "./cloth.js";
import { byId, element, picture } from "./dom.js";

let held = [];
let chosen = null;
let advised = null;
let play = null;

const placesOf = (moves) => moves.flatMap((move) => move.places);
const allMoves = () => held.flatMap((tile) => tile.moves);
const buttonOf = (tile) => byId("hand").querySelector(`button[value="${tile}"]`);
const scoring = ({ points }) => (points ? ` for ${points}` : "");
const isChoosing = () => byId("places").childElementCount > 0;

/** With no `onPlay`, the tiles are only to be looked at. */
export function showHand(hand, onPlay = null) {
  [held, play, chosen, advised] = [hand, onPlay, null, null];
  byId("hand").replaceChildren(...hand.map(tileButton));
  byId("hand").classList.toggle("live", Boolean(play));
  byId("hand").classList.toggle("many", hand.length > 18);
  byId("places").replaceChildren();
  scrollToEnd(markEnds("open", play ? placesOf(allMoves()) : [])[0]);
}

function tileButton(each) {
  const { tile, moves, drawn } = each;
  const points = Math.max(0, ...moves.map((move) => move.points));
  const aim = () => markEnds("aimed", placesOf(moves));
  const rest = () => markEnds("aimed", placesOf(chosen?.moves ?? []));
  const tags = element("span", { className: "tags" });
  if (drawn) tags.append(element("span", { className: "drawn" }, "new"));
  if (points) tags.append(element("span", { className: "points" }, `+${points}`));
  const button = element(
    "button",
    { value: tile, ariaLabel: tile + scoring({ points }), disabled: !(play && moves.length) },
    picture(each.picture),
    tags,
  );
  if (button.disabled) return button;
  const listeners = { onpointerenter: aim, onfocus: aim, onpointerleave: rest, onblur: rest };
  return Object.assign(button, listeners, { onclick: () => pick(each) });
}

function pick(each) {
  if (each.moves.length === 1) lay(each.moves[0]);
  else choose(each === chosen ? null : each);
}

function choose(each) {
  chosen = each;
  const moves = each?.moves ?? [];
  for (const button of byId("hand").children) {
    button.classList.toggle("chosen", button.value === each?.tile);
  }
  markEnds("aimed", placesOf(moves));
  scrollToEnd(markEnds("open", placesOf(each ? moves : allMoves()))[0]);
  offer(moves);
}

/** A button for each move, starting from the one that a hint advised. */
function offer(moves) {
  const cancel = element("button", { id: "put-back", ariaLabel: "Cancel", onclick: putBack }, "✕");
  byId("places").replaceChildren(...moves.map(placeButton), ...(moves.length ? [cancel] : []));
  const first = byId("places").querySelector(".advised") ?? byId("places").firstChild;
  first?.focus({ preventScroll: true });
}

function placeButton(move) {
  const aim = () => scrollToEnd(markEnds("aimed", move.places)[0]);
  const listeners = { onclick: () => lay(move), onpointerenter: aim, onfocus: aim };
  const isAdvised = move.tile === advised?.tile && move.places[0] === advised.places[0];
  const className = isAdvised ? "main advised" : "main";
  return element("button", { className, ...listeners }, move.name + scoring(move));
}

function lay(move, place = move.places[0]) {
  play(`${move.tile}@${place}`);
}

/** Point out a move's tile and its end. */
export function markMove(className, { tile, places }) {
  buttonOf(tile).classList.add(className);
  scrollToEnd(markEnds(className, places)[0]);
}

/** With `focused`, Enter then plays the move. */
export function advise(move, focused) {
  putBack();
  advised = move;
  markMove("advised", move);
  if (focused) buttonOf(move.tile).focus();
}

export function putBack() {
  if (!isChoosing()) return;
  if (chosen) buttonOf(chosen.tile).focus();
  choose(null);
}

/** Go round the moves on offer, or else round the tiles that can be played. */
export function moveFocus(step) {
  const buttons = [...byId(isChoosing() ? "places" : "hand").querySelectorAll("button:enabled")];
  const at = buttons.indexOf(document.activeElement);
  buttons.at(at < 0 ? Math.min(step, 0) : (at + step) % buttons.length)?.focus();
}

function pickEnd(place) {
  const fitting = (chosen?.moves ?? allMoves()).filter((move) => move.places.includes(place));
  if (fitting.length === 1) lay(fitting[0], place);
  else offer(fitting);
}

byId("game").onclick = ({ target }) => {
  const end = target.closest(".place.open");
  if (end) pickEnd(Number(end.dataset.place));
  else if (!target.closest("button")) putBack();
};
