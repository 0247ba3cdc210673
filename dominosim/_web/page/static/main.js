// The course of a game. The server keeps it, and the page shows the state that it is sent.
import { showAnalysis } from "./analysis.js";
import { callGame, gameKey, keepGame, portrait } from "./api.js";
import { byId, percent, say, showButtons } from "./dom.js";
import { markMove, moveFocus, putBack, showHand } from "./hand.js";
import { openSetup } from "./setup.js";
import { showTable } from "./table.js";

const calm = matchMedia("(prefers-reduced-motion: reduce)");
const PACE_MS = 650; // between the bots' plays, so that they can be followed
const LONG_WAIT_MS = 4000;

let state = null;
let timer = null;
let jobs = Promise.resolve();
let byKeyboard = false;

/** One job at a time, so that an old reply is never drawn over a newer one. */
function run(job) {
  jobs = jobs.then(async () => {
    const notice = "Still thinking. An agent is compiled the first time that it plays.";
    const slow = setTimeout(() => say(notice), LONG_WAIT_MS);
    byId("trouble").hidden = true;
    byId("game").ariaBusy = "true";
    await job().catch(recover).catch(complain);
    byId("game").ariaBusy = "false";
    clearTimeout(slow);
  });
}

async function recover(error) {
  if (error.status !== 404) throw error;
  keepGame("");
  byId("game").hidden = true;
  await openSetup(start, error.message);
}

function complain(error) {
  byId("trouble").firstChild.textContent = error.message;
  byId("trouble").hidden = false;
}

function start(key) {
  clearTimeout(timer);
  run(async () => {
    keepGame(key);
    await show(await callGame());
  });
}

function resume() {
  if (gameKey()) start(gameKey());
  else run(() => openSetup(start));
}

function act(action, move) {
  const [key, { version }] = [gameKey(), state];
  clearTimeout(timer);
  run(async () => {
    // A bot may have played while the undo waited, which changes nothing about what is undone.
    const step = { action, move, version: action === "undo" ? state.version : version };
    if (key === gameKey()) await show(await callGame("", step));
  });
}

async function show(next) {
  state = next;
  clearTimeout(timer);
  byId("analysis").hidden = true;
  draw();
  if (state.phase === "wait") timer = setTimeout(() => act("advance"), calm.matches ? 0 : PACE_MS);
  if (state.phase === "over") await showAnalysis(state.seed, run, draw);
}

function draw() {
  const { phase, seats, hand, outcome, canUndo } = state;
  byId("game").dataset.phase = phase;
  showTable(state);
  showHand(outcome ? [] : hand, phase === "play" ? (move) => act("play", move) : null);
  showButtons(...({ ended: ["deal"], over: [] }[phase] ?? ["hint", "undo"]));
  byId("hint").disabled = phase !== "play";
  byId("undo").disabled = !canUndo;
  const mover = seats.find((seat) => seat.toMove);
  say(outcome ?? (phase === "play" ? "Your turn." : `${mover.name} is thinking…`));
  if (phase === "ended") byId("deal").focus({ preventScroll: true });
  else if (byKeyboard) moveFocus(0);
}

async function hint() {
  if (state.phase !== "play") return;
  const advice = await callGame("/hint");
  const chance = advice.chance === null ? "" : ` Your chance is then ${percent(advice.chance)}.`;
  say(`${advice.name} ${advice.reason}.${chance}`);
  markMove("advised", advice);
}

function press(id) {
  if (!byId(id).hidden) byId(id).click();
}

function sideways(step, button) {
  if (state.phase === "over") press(button);
  else moveFocus(step);
}

const KEYS = {
  ArrowLeft: () => sideways(-1, "earlier"),
  ArrowRight: () => sideways(1, "later"),
  Escape: putBack,
  h: () => press("hint"),
  u: () => press("undo"),
};

document.onpointerdown = () => (byKeyboard = false);
document.onkeydown = (event) => {
  byKeyboard = true;
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  const elsewhere = byId("setup").open || event.ctrlKey || event.metaKey || event.altKey;
  if (!action || !state || elsewhere) return;
  event.preventDefault();
  action();
};
byId("new").onclick = () => run(() => openSetup(start));
byId("hint").onclick = () => run(hint);
byId("undo").onclick = () => act("undo");
byId("deal").onclick = () => act("deal");
byId("retry").onclick = resume;
window.onhashchange = resume;
portrait.onchange = () => gameKey() && resume();
resume();
