export const byId = (id) => document.getElementById(id);

/** Strings among the children stay text. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The only markup that the page takes from the server, which escapes the text in it. */
export const picture = (svg) => element("template", { innerHTML: svg }).content.firstElementChild;

export const percent = (share) => `${Math.round(100 * share)}%`;

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export function say(text) {
  byId("prompt").textContent = text;
}

export function showButtons(...ids) {
  for (const button of byId("bar").querySelectorAll("button")) {
    button.hidden = !ids.includes(button.id);
  }
}
