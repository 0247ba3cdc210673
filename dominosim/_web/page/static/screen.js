// The kinds of screen that the table is arranged for. phones.css has the same sizes.
const PHONES = {
  sideways: matchMedia("(max-height: 480px) and (orientation: landscape)"),
  portrait: matchMedia("(max-width: 640px)"),
};

export const screenKind = () => Object.keys(PHONES).find((kind) => PHONES[kind].matches) ?? "wide";

export function onScreenChange(listener) {
  for (const query of Object.values(PHONES)) query.onchange = listener;
}
