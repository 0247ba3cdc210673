// The keys, and the guards against a click or a key that comes twice.
import { byId } from "./dom.js";
import { moveFocus, putBack } from "./hand.js";

let keyWasLast = false;

export const byKeyboard = () => keyWasLast;

function press(id) {
  if (!byId(id).hidden) byId(id).click();
}

function sideways(step, button) {
  const { phase } = byId("game").dataset;
  if (phase === "over") press(button);
  else if (phase === "ended") byId("deal").focus();
  else moveFocus(step);
}

const KEYS = {
  ArrowLeft: () => sideways(-1, "earlier"),
  ArrowRight: () => sideways(1, "later"),
  Escape: putBack,
  h: () => press("hint"),
  n: () => press("deal"),
  r: () => press("show-rules"),
  u: () => press("undo"),
};

document.onpointerdown = () => (keyWasLast = false);
document.onkeydown = (event) => {
  keyWasLast = true;
  if (event.repeat && event.key === "Enter") event.preventDefault(); // or it would play tile after tile
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  const elsewhere = document.querySelector("dialog[open]") || byId("game").hidden;
  if (!action || elsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
};

// The second half of a double click would land on whatever the first has moved under the pointer.
byId("game").addEventListener(
  "click",
  (event) => {
    const repeats = event.target.closest("#undo, #earlier, #later, .more");
    if (event.detail > 1 && !repeats) event.stopPropagation();
  },
  { capture: true },
);
