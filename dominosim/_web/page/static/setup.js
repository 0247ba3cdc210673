// The form for a new game.
import { call } from "./api.js";
import { byId, element } from "./dom.js";

const USUAL_LEVEL = "medium";
let choices;

const preset = () => choices.presets[byId("rules").value];
const opponents = () => [...byId("opponents").querySelectorAll("select")];
const options = () => [...byId("options").querySelectorAll("[name]")];
const listOf = (values) => values.map((value) => new Option(value));

function showPreset() {
  const { summary, tables, players, options: known } = preset();
  byId("about").textContent = `${summary[0].toUpperCase()}${summary.slice(1)}.`;
  byId("players").replaceChildren(...listOf(Object.keys(tables)));
  byId("players").value = players;
  byId("options").replaceChildren(...Object.entries(known).map(optionField));
  showTable();
}

function optionField([name, { summary, choices: values }]) {
  const field = values.length
    ? element("select", { name }, new Option("", ""), ...listOf(values))
    : element("input", { name });
  return element("label", {}, name.replace("_", " "), field, element("small", {}, summary));
}

function showTable() {
  const usual = preset().tables[byId("players").value];
  for (const field of options()) {
    if (field.options) field.options[0].text = `${usual[field.name]} (usual)`;
    else field.placeholder = usual[field.name];
  }
  const chosen = opponents().map((select) => select.value);
  const teams = options().find(({ name }) => name === "teams")?.value || usual.teams;
  const pairs = teams === "true" && byId("players").value === "4";
  const fields = Array.from({ length: byId("players").value - 1 }, (_, index) => {
    const title = pairs && index === 1 ? "Partner" : "Opponent";
    return element("label", {}, title, agentField(chosen[index] ?? chosen[0] ?? USUAL_LEVEL));
  });
  byId("opponents").replaceChildren(...fields);
}

function agentField(value) {
  const groups = Object.entries(choices.agents)
    .filter(([, agents]) => agents.length)
    .map(([label, agents]) => element("optgroup", { label }, ...listOf(agents)));
  return Object.assign(element("select", {}, ...groups), { value });
}

function filledIn() {
  const changed = options().filter((field) => field.value.trim());
  return {
    rules: byId("rules").value,
    opponents: opponents().map((select) => select.value),
    options: Object.fromEntries(changed.map((field) => [field.name, field.value])),
    seed: byId("seed").value.trim() || null,
  };
}

/** `mayDeal` has the last word, once the form is filled in. */
export async function openSetup(mayDeal, onStart, notice = "") {
  const offered = await call("choices"); // the server may have been restarted with other agents
  if (JSON.stringify(offered) !== JSON.stringify(choices)) {
    choices = offered;
    byId("opponents").replaceChildren();
    byId("rules").replaceChildren(...listOf(Object.keys(choices.presets)));
    showPreset();
  }
  byId("rules").onchange = showPreset;
  byId("players").onchange = byId("options").onchange = showTable;
  byId("cancel").hidden = byId("game").hidden;
  byId("cancel").onclick = () => byId("setup").close();
  byId("refusal").textContent = notice;
  byId("setup").onsubmit = async (event) => {
    event.preventDefault();
    if (!mayDeal()) return;
    byId("start").disabled = true;
    try {
      const { key } = await call("games", filledIn());
      byId("setup").close();
      byId("seed").value = ""; // or the next game would have the same tiles
      onStart(key);
    } catch (error) {
      byId("refusal").textContent = error.message;
    }
    byId("start").disabled = false;
  };
  byId("setup").showModal();
}
