const byId = (id) => document.getElementById(id);
const paragraph = (textContent) => Object.assign(document.createElement("p"), { textContent });
const { lines, steps } = JSON.parse(byId("data").textContent);
const last = steps.length - 1;
const PACE_MS = 800;
let shown = 0;
let timer = null;

function show(index) {
  shown = Math.max(0, Math.min(last, index));
  const { round, step, caption, facts, closing } = steps[shown];
  for (const part of ["cloth", "hands"]) {
    byId(part).innerHTML = steps[shown][part].map((line) => lines[line]).join("");
  }
  byId("caption").textContent = caption;
  byId("facts").textContent = facts;
  byId("closing").replaceChildren(...closing.map(paragraph));
  byId("source").textContent = `In the stored tables this is round_id ${round}, step ${step}.`;
  byId("round").value = round;
  byId("slider").value = shown;
  if (shown === last || steps[shown].mistake) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function play() {
  if (shown === last) show(0);
  timer = setInterval(() => show(shown + 1), PACE_MS);
  byId("play").textContent = "Pause";
}

function go(index) {
  pause();
  show(index);
}

for (const round of new Set(steps.map((step) => step.round))) {
  byId("round").add(new Option(`Round ${round + 1}`, round));
}
byId("slider").max = last;
byId("slider").oninput = ({ target }) => go(Number(target.value));
byId("round").onchange = ({ target }) => go(steps.findIndex((s) => `${s.round}` === target.value));
byId("back").onclick = () => go(shown - 1);
byId("next").onclick = () => go(shown + 1);
const mistakes = [...steps.keys()].filter((index) => steps[index].mistake);
byId("mistake").hidden = !mistakes.length;
byId("mistake").onclick = () => go(mistakes.find((index) => index > shown) ?? mistakes[0]);
byId("play").onclick = () => (timer ? pause() : play());
document.onkeydown = (event) => {
  const index = { ArrowLeft: shown - 1, ArrowRight: shown + 1, Home: 0, End: last }[event.key];
  if (index === undefined || event.altKey || event.metaKey) return;
  event.preventDefault();
  go(index);
};
show(0);
