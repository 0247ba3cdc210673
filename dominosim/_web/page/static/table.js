// All that everybody at the table sees.
import { showCloth } from "./cloth.js";
import { byId, counted, element, picture } from "./dom.js";

export function showTable({ preset, goal, facts, cloth, ownPlace, seats, turns, why, tallies }) {
  byId("game").hidden = false;
  byId("preset").textContent = preset.replaceAll("-", " ");
  byId("goal").textContent = goal;
  byId("facts").replaceChildren(...facts.map((fact) => element("li", {}, fact)));
  byId("seats").replaceChildren(...seats.map(seatCard));
  byId("scores").hidden = !tallies;
  byId("why").textContent = why ?? "";
  byId("reckoning").replaceChildren(...(tallies ?? []).map(tallyCard));
  showTurns(turns);
  showCloth(cloth, ownPlace);
}

function seatCard({ name, agent, partner, score, tiles, toMove }) {
  const about = element("small", { title: agent }, counted(tiles, "tile"));
  if (partner) about.append(element("b", { className: "role" }, "partner"));
  if (agent) about.append(element("span", { className: "agent" }, agent));
  return element(
    "li",
    { ariaCurrent: String(toMove), className: partner ? "partner" : "" },
    element("b", { className: "name" }, name),
    element("b", { className: "score" }, score),
    about,
  );
}

/** What the round added to a side's score, and the tiles that it was left with. */
function tallyCard({ name, points, items, hands }) {
  const left = hands.map((hand) => {
    const held = hand.tiles.length ? counted(hand.pips, "pip") : "out";
    const caption = hands.length > 1 ? `${hand.name}: ${held}` : items.includes(held) ? "" : held;
    return element("span", {}, ...hand.tiles.map(picture), element("small", {}, caption));
  });
  return element(
    "li",
    {},
    element("b", {}, name),
    element("span", { className: "items" }, items.join(" + ")),
    element("b", { className: "gained" }, `+${points}`),
    element("span", { className: "left" }, ...left),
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
  showLastTurn();
}

const showLastTurn = () => byId("turns").scrollTo(0, byId("turns").scrollHeight);

export function showRules(paragraphs) {
  byId("paragraphs").replaceChildren(...paragraphs.map((text) => element("p", {}, text)));
  byId("rulebook").showModal();
}

new ResizeObserver(showLastTurn).observe(byId("turns"));
