// The chance of winning at each of the person's choices, and then the result.
const [WIDTH, HEIGHT, LEFT, EDGE, FOOT] = [320, 170, 46, 9, 22];
const LABEL_PITCH = 18; // the least distance between the numbers of two rounds

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Return the drawing, and a function that moves its cursor to a choice. */
export function graph(decisions, win, worst, onPick) {
  const pitch = (WIDTH - LEFT - EDGE) / decisions.length;
  const x = (index) => LEFT + pitch * index;
  const y = (chance) => EDGE + (HEIGHT - EDGE - FOOT) * (1 - chance);
  const upright = (name, index, from = 0, to = 1) =>
    shape("path", { class: name, d: `M${x(index)} ${y(from)}V${y(to)}` });

  const grid = [0, 0.5, 1].flatMap((chance) => [
    shape("path", { class: "grid", d: `M${LEFT} ${y(chance)}H${WIDTH - EDGE}` }),
    shape("text", { x: LEFT - 6, y: y(chance) + 4 }, `${100 * chance}%`),
  ]);
  const rounds = [shape("text", { x: LEFT - 6, y: HEIGHT - 4 }, "Round")];
  let labelled = -Infinity;
  for (const round of new Set(decisions.map((each) => each.round))) {
    const first = decisions.findIndex((each) => each.round === round);
    const middle = x((first + decisions.findLastIndex((each) => each.round === round)) / 2);
    if (first) rounds.push(upright("grid", first - 0.5));
    if (middle - labelled < LABEL_PITCH) continue;
    rounds.push(shape("text", { class: "round", x: middle, y: HEIGHT - 4 }, round));
    labelled = middle;
  }
  const chances = [...decisions.map(({ chance, loss }) => chance - loss), win];
  const points = chances.map((chance, index) => `${x(index)} ${y(chance)}`).join("L");
  const line = [
    shape("path", { class: "area", d: `M${LEFT} ${y(0)}L${points}V${y(0)}Z` }),
    shape("path", { class: "line", d: `M${points}` }),
  ];
  const slips = worst.flatMap((index) => [
    upright("slip", index, chances[index], decisions[index].chance),
    shape("circle", { class: "slip", cx: x(index), cy: y(chances[index]), r: 3 }),
  ]);
  const cursor = upright("cursor", 0);
  const about = { role: "img", "aria-label": "Your chance of winning after each choice" };
  const parts = [...grid, ...rounds, ...line, ...slips, cursor];
  const drawing = shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, ...about }, ...parts);
  drawing.onclick = ({ clientX }) => {
    const { left, width } = drawing.getBoundingClientRect();
    onPick(Math.round((((clientX - left) * WIDTH) / width - LEFT) / pitch));
  };
  return [drawing, (index) => cursor.setAttribute("transform", `translate(${pitch * index})`)];
}
