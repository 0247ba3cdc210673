// The drawing of the tiles on the table, its ends, and the signs that it scrolls.
import { byId, picture } from "./dom.js";

// The drawing shrinks to fit, but only so far: then it scrolls.
const [SMALLEST_SCALE, LARGEST_SCALE] = [0.6, 1.45];
const EDGES = { top: ["▲", 0, -1], bottom: ["▼", 0, 1], left: ["◀", -1, 0], right: ["▶", 1, 0] };
const SIGN_ROOM = 30; // in pixels, along each edge
const MARGIN = 6; // of a drawing, where there is nothing to see

const cloth = byId("cloth");
const signs = document.querySelectorAll(".more");
const ends = () => [...cloth.querySelectorAll(".place")];
let ownPlace = null;

export function showCloth(svg, own) {
  const { scrollLeft, scrollTop } = cloth;
  ownPlace = own;
  cloth.replaceChildren(picture(svg));
  fit();
  cloth.scrollTo(scrollLeft, scrollTop);
}

function fit() {
  const drawing = cloth.firstElementChild;
  if (!drawing) return;
  const { width, height } = drawing.viewBox.baseVal;
  const scale = Math.min(cloth.offsetWidth / width, cloth.offsetHeight / height, LARGEST_SCALE);
  drawing.style.width = `${Math.floor(width * Math.max(scale, SMALLEST_SCALE))}px`;
  showSigns();
}

/** How far something sticks out past an edge of the cloth. */
function overhang(inner, edge) {
  const [, x, y] = EDGES[edge];
  return (x + y) * (inner.getBoundingClientRect()[edge] - cloth.getBoundingClientRect()[edge]);
}

/** Each sign lists the ends that lie beyond its edge, or that it may cover. */
function showSigns() {
  const label = (end) => end.textContent + (Number(end.dataset.place) === ownPlace ? " yours" : "");
  for (const sign of signs) {
    const unseen = ends().filter((end) => overhang(end.lastChild, sign.value) > -SIGN_ROOM);
    sign.hidden = overhang(cloth.firstElementChild, sign.value) < MARGIN;
    sign.textContent = `${EDGES[sign.value][0]} ${unseen.map(label).join(" · ")}`;
    sign.classList.toggle("main", unseen.some((end) => end.matches(".open")));
  }
}

/** Give the class to the ends at these places alone, and return them. */
export function markEnds(className, places) {
  const marked = ends().filter((end) =>
    end.classList.toggle(className, places.includes(Number(end.dataset.place))),
  );
  showSigns();
  return marked;
}

export function scrollToEnd(end) {
  if (!end) return;
  const past = (edge) => Math.max(overhang(end, edge) + SIGN_ROOM, 0);
  cloth.scrollBy(past("right") - past("left"), past("bottom") - past("top"));
}

for (const sign of signs) {
  const [, x, y] = EDGES[sign.value];
  sign.onclick = () => cloth.scrollBy(0.7 * x * cloth.clientWidth, 0.7 * y * cloth.clientHeight);
}
cloth.onscroll = showSigns;
new ResizeObserver(fit).observe(byId("frame"));
