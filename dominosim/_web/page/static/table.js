// All that everybody at the table sees.
import { portrait } from "./api.js";
import { byId, counted, element, picture } from "./dom.js";

// The drawing shrinks to fit, but only so far: then it scrolls.
const smallestScale = () => (portrait.matches ? 0.55 : 0.7);
const LARGEST_SCALE = 1.45;

export function showTable({ preset, goal, facts, cloth, seats, turns }) {
  byId("game").hidden = false;
  byId("preset").textContent = preset.replaceAll("-", " ");
  byId("goal").textContent = goal;
  byId("facts").replaceChildren(...facts.map((fact) => element("li", {}, fact)));
  byId("seats").replaceChildren(...seats.map(seatCard));
  byId("reckoning").replaceChildren(...seats.filter((seat) => seat.left).map(reckoning));
  byId("cloth").replaceChildren(picture(cloth));
  showTurns(turns);
  fitCloth();
}

function seatCard({ name, agent, partner, score, tiles, toMove }) {
  const about = [partner && "partner", agent].filter(Boolean);
  const who = element("span", {}, ...about.map((word) => ` · ${word}`));
  return element(
    "li",
    { ariaCurrent: String(toMove), className: partner ? "partner" : "" },
    element("b", { className: "name" }, name),
    element("b", { className: "score" }, score),
    element("small", { title: about.join(", ") }, counted(tiles, "tile"), who),
  );
}

/** What a seat was left with when the round ended. */
function reckoning({ name, gained, pips, left }) {
  return element(
    "li",
    {},
    element("b", {}, name),
    element("span", { className: "left" }, ...left.map(picture)),
    element("small", {}, left.length ? counted(pips, "pip") : "out"),
    element("b", { className: "gained" }, `+${gained}`),
  );
}

/** Lines that stay the same are left alone, so that a screen reader tells only the news. */
function showTurns(turns) {
  const list = byId("turns");
  const own = turns.findLastIndex((turn, at) => turn.startsWith("You ") && at < turns.length - 1);
  turns.forEach((turn, index) => {
    const item = list.children[index] ?? list.appendChild(element("li"));
    if (item.textContent !== turn) item.textContent = turn;
    item.classList.toggle("news", index > own);
  });
  while (list.children.length > turns.length) list.lastChild.remove();
}

function fitCloth() {
  const cloth = byId("cloth");
  const drawing = cloth.firstElementChild;
  if (!drawing) return;
  const { width, height } = drawing.viewBox.baseVal;
  const fit = Math.min(cloth.clientWidth / width, cloth.clientHeight / height, LARGEST_SCALE);
  drawing.style.width = `${Math.floor(width * Math.max(fit, smallestScale()))}px`;
  byId("turns").scrollTop = byId("turns").scrollHeight;
}

/** Give the class to the ends at these places alone, and return them. */
export function markEnds(className, places) {
  return [...byId("cloth").querySelectorAll(".place")].filter((end) =>
    end.classList.toggle(className, places.includes(Number(end.dataset.place))),
  );
}

export function scrollToEnd(end) {
  if (!end) return;
  const [inner, outer] = [end, byId("cloth")].map((each) => each.getBoundingClientRect());
  const beyond = (low, high) =>
    Math.min(inner[low] - outer[low] - 24, 0) + Math.max(inner[high] - outer[high] + 24, 0);
  byId("cloth").scrollBy(beyond("left", "right"), beyond("top", "bottom"));
}

new ResizeObserver(fitCloth).observe(byId("felt"));
