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
let waiting = new AbortController(); // for the bot that is thinking
let byKeyboard = false;

/** One job at a time, so that an old reply is never drawn over a newer one. */
function run(job, slowNotice = "Still working. Code is compiled the first time that it is used.") {
  jobs = jobs.then(async () => {
    const slow = setTimeout(() => say(slowNotice), LONG_WAIT_MS);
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
  byId("stand-in").hidden = !(error.status === 500 && state?.phase === "wait");
  if (state) say(state.phase === "wait" ? `${mover().name} has not moved.` : prompt());
}

const mover = () => state.seats.find((seat) => seat.toMove);
const prompt = () =>
  state.outcome ?? (state.phase === "play" ? "Your turn." : `${mover().name} is thinking…`);

/** Whatever the person does next need not wait for a bot. */
function stopWaiting() {
  clearTimeout(timer);
  waiting.abort();
  waiting = new AbortController();
}

function start(key) {
  stopWaiting();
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
  const [key, seen] = [gameKey(), state];
  stopWaiting();
  run(async () => {
    if (key !== gameKey()) return;
    // A bot may have played while the undo waited, which changes nothing about what is undone.
    const { version } = action === "undo" ? await callGame() : seen;
    await show(await callGame("", { action, move, version }));
  });
}

function advance() {
  const [{ signal }, { version }, { name, agent, compiled }] = [waiting, state, mover()];
  const why = compiled ? " It is compiled the first time that it plays." : "";
  run(async () => {
    try {
      await show(await callGame("", { action: "advance", version }, signal));
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }, `${name} (${agent}) is still thinking.${why}`);
}

async function show(next) {
  state = next;
  clearTimeout(timer);
  byId("analysis").hidden = true;
  draw();
  if (state.phase === "wait") timer = setTimeout(advance, calm.matches ? 0 : PACE_MS);
  if (state.phase === "over") await showAnalysis(state.seed, run, draw);
}

function draw() {
  const { phase, hand, outcome, canUndo } = state;
  byId("game").dataset.phase = phase;
  showTable(state);
  showHand(outcome ? [] : hand, phase === "play" ? (move) => act("play", move) : null);
  showButtons(...({ ended: ["deal"], over: [] }[phase] ?? ["hint", "undo"]));
  byId("hint").disabled = phase !== "play";
  byId("undo").disabled = !canUndo;
  say(prompt());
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
byId("new").onclick = () => openSetup(start).catch(complain);
byId("hint").onclick = () => run(hint);
byId("undo").onclick = () => act("undo");
byId("deal").onclick = () => act("deal");
byId("stand-in").onclick = () => act("stand-in");
byId("retry").onclick = resume;
window.onhashchange = resume;
portrait.onchange = () => gameKey() && resume();
resume();
