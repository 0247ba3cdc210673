// Calls to the server, and which of its games is this tab's.
import { screenKind } from "./screen.js";

// Whoever has the key sees the hand, so it stays out of the address. Each tab keeps its own, and a
// new tab finds the game that was dealt last.
const KEPT = "dominosim-game";
const STORES = [sessionStorage, localStorage];

export function gameKey() {
  const key = sessionStorage.getItem(KEPT) || localStorage.getItem(KEPT);
  if (key) sessionStorage.setItem(KEPT, key);
  return key;
}

export const keepGame = (key) => STORES.forEach((store) => store.setItem(KEPT, key));

export function forgetGame() {
  const key = gameKey();
  for (const store of STORES) if (store.getItem(KEPT) === key) store.removeItem(KEPT);
}

export async function call(path, body, signal) {
  const request = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const address = `page/${path}?screen=${screenKind()}`;
  const response = await fetch(address, { ...request, signal }).catch(() => {
    throw new Error("The server does not answer. Is dominosim serve still running?");
  });
  const reply = await response.json().catch(() => ({ error: "The server failed." }));
  if (response.ok) return reply;
  throw Object.assign(new Error(reply.error), { status: response.status });
}

export const callGame = (path = "", body, signal) =>
  call(`games/${encodeURIComponent(gameKey())}${path}`, body, signal);
