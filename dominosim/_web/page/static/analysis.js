// After the game: its graph, and the person's choices to step through.
import { callGame, gameKey } from "./api.js";
import { byId, counted, element, percent, say, showButtons } from "./dom.js";
import { graph } from "./graph.js";
import { markMove, showHand } from "./hand.js";
import { showTable } from "./table.js";

const WORST_LISTED = 5;
const LEAST_LOSS = 0.001;

const points = (loss) => (100 * loss).toFixed(1);
const placeKept = () => `dominosim-analysis-${gameKey()}`; // so that a reload goes back there

/** `run` does a job in its turn. The step after the last choice is `showEnd`. */
export async function showAnalysis(seed, run, showEnd) {
  const { decisions, win, judge } = await callGame("/analysis");
  const last = decisions.length;
  const worst = [...decisions.keys()]
    .filter((index) => decisions[index].loss >= LEAST_LOSS)
    .sort((a, b) => decisions[b].loss - decisions[a].loss)
    .slice(0, WORST_LISTED);
  const [drawing, moveCursor] = last ? graph(decisions, win, worst, go) : ["", () => {}];
  const buttons = worst.map((index) => worstButton(decisions[index], () => go(index)));
  let at = Number(sessionStorage.getItem(placeKept()) ?? last);

  async function showChoice() {
    const index = at;
    if (index === last) showEnd();
    else showDecision(decisions[index], await callGame(`/analysis/${index}`));
    sessionStorage.setItem(placeKept(), index);
    byId("key").hidden = index === last;
    moveCursor(index);
    buttons.forEach((button, rank) => (button.ariaCurrent = String(worst[rank] === index)));
    showButtons("earlier", "later");
    byId("earlier").disabled = at === 0;
    byId("later").disabled = at === last;
  }

  function go(index) {
    const wanted = (at = Math.max(0, Math.min(last, index)));
    run(async () => {
      if (wanted !== at) return; // a later click has overtaken it
      await showChoice();
      window.scrollTo(0, 0); // on a phone, the list is below the table
    });
  }

  const lost = decisions.reduce((sum, { loss }) => sum + loss, 0);
  const grade = last
    ? `In ${counted(last, "choice")} you gave up ${points(lost / last)} percentage points on average, ` +
      `as judged by ${judge} from what you could see.`
    : "You never had a choice.";
  byId("summary").textContent = `${grade} The seed of these tiles is ${seed}.`;
  byId("graph").replaceChildren(drawing);
  const items = (buttons.length ? buttons : ["None."]).map((each) => element("li", {}, each));
  byId("worst").replaceChildren(...items);
  byId("earlier").onclick = () => go(at - 1);
  byId("later").onclick = () => go(at + 1);
  byId("analysis").hidden = false;
  await showChoice();
}

function worstButton({ round, played, loss }, onclick) {
  const cost = element("b", {}, `−${points(loss)}%`);
  return element("button", { onclick }, element("span", {}, `Round ${round}: ${played}`), cost);
}

function showDecision({ chance, loss }, state) {
  const { played, better } = state;
  showTable(state);
  showHand(state.hand);
  if (loss < LEAST_LOSS) {
    say(`You played ${played.name}, as good as any: a ${percent(chance)} chance.`);
    markMove("advised", played);
    return;
  }
  say(
    `You played ${played.name} (${points(chance - loss)}%). ` +
      `Better was ${better.name} (${points(chance)}%), which ${better.reason}.`,
  );
  markMove("regretted", played);
  markMove("advised", better);
}
