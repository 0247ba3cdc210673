// The course of a game. The server keeps it, and the page shows the state that it is sent.
import { showAnalysis } from "./analysis.js";
import { callGame, forgetGame, gameKey, keepGame } from "./api.js";
import { byId, percent, say, showButtons } from "./dom.js";
import { advise, moveFocus, showHand } from "./hand.js";
import { byKeyboard } from "./input.js";
import { onScreenChange } from "./screen.js";
import { openSetup } from "./setup.js";
import { showRules, showTable } from "./table.js";

const calm = matchMedia("(prefers-reduced-motion: reduce)");
const PACE_MS = 650; // between the bots' plays, so that they can be followed
const LONG_WAIT_MS = 4000;

let state = null;
let timer = null;
let jobs = Promise.resolve();
let waiting = new AbortController(); // for the bot that is thinking

const mover = () => state.seats.find((seat) => seat.toMove);

/** One job at a time, so that an old reply is never drawn over a newer one. */
function run(job, slowNotice = "Still working. Code is compiled the first time that it is used.") {
  jobs = jobs.then(async () => {
    const slow = setTimeout(() => (byId("notice").textContent = slowNotice), LONG_WAIT_MS);
    byId("trouble").hidden = true;
    byId("game").ariaBusy = "true";
    await job().catch(recover).catch(complain);
    byId("game").ariaBusy = "false";
    clearTimeout(slow);
    byId("notice").textContent = "";
  });
}

async function recover(error) {
  if (error.status !== 404) throw error;
  forgetGame();
  if (gameKey()) return resume(); // the one that another tab has dealt since
  state = null;
  byId("game").hidden = byId("show-rules").hidden = true;
  await newGame(error.message);
}

function complain(error) {
  byId("trouble").firstChild.textContent = error.message;
  byId("trouble").hidden = false;
  byId("stand-in").hidden = !(error.status === 500 && state?.phase === "wait");
  if (state?.phase === "wait") say(`${mover().name} has not moved.`);
}

/** Whatever the person does next need not wait for a bot. */
function stopWaiting() {
  clearTimeout(timer);
  waiting.abort();
  waiting = new AbortController();
}

function mayLeave() {
  return !state?.underWay || confirm(`Give up the game in progress? ${state.goal}.`);
}

function newGame(notice) {
  return openSetup(mayLeave, start, notice);
}

function start(key) {
  keepGame(key);
  resume();
}

function resume() {
  stopWaiting();
  run(async () => (gameKey() ? show(await callGame()) : newGame()));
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
  byId("analysis").hidden = byId("key").hidden = true;
  byId("show-rules").hidden = false;
  draw();
  if (state.phase === "wait") timer = setTimeout(advance, calm.matches ? 0 : PACE_MS);
  if (state.phase === "over") await showAnalysis(state.seed, run, draw);
}

function draw() {
  const { phase, hand, tallies, canUndo, prompt } = state;
  byId("game").dataset.phase = phase;
  showButtons(...({ ended: ["deal"], over: [] }[phase] ?? ["hint", "undo"]));
  byId("hint").disabled = phase !== "play";
  byId("undo").disabled = !canUndo;
  say(prompt);
  showTable(state);
  showHand(tallies ? [] : hand, phase === "play" ? (move) => act("play", move) : null);
  // Not the button, or one Enter too many would deal before the scores were read.
  if (phase === "ended") byId("scores").focus({ preventScroll: true });
  else if (byKeyboard()) moveFocus(0);
}

async function hint() {
  if (state.phase !== "play") return;
  const advice = await callGame("/hint");
  const chance = advice.chance === null ? "" : ` Your chance is then ${percent(advice.chance)}.`;
  say(`${advice.name} ${advice.reason}.${chance}`);
  advise(advice, byKeyboard());
}

byId("new").onclick = () => newGame().catch(complain);
byId("show-rules").onclick = () => showRules(state.rules);
byId("hint").onclick = () => run(hint);
byId("undo").onclick = () => act("undo");
byId("deal").onclick = () => act("deal");
byId("stand-in").onclick = () => act("stand-in");
byId("retry").onclick = resume;
onScreenChange(() => state && resume());
resume();
