export const portrait = matchMedia("(max-width: 640px)");

const KEPT = "dominosim-game";

// The address has the key so that each tab keeps its own game; storage, so that a new tab finds one.
export const gameKey = () => location.hash.slice(1) || localStorage.getItem(KEPT);

export function keepGame(key) {
  localStorage.setItem(KEPT, key);
  history.replaceState(null, "", key ? `#${key}` : location.pathname);
}

export async function call(path, body, signal) {
  const request = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const address = `page/${path}${portrait.matches ? "?portrait" : ""}`;
  const response = await fetch(address, { ...request, signal }).catch(() => {
    throw new Error("The server does not answer. Is dominosim serve still running?");
  });
  const reply = await response.json().catch(() => ({ error: "The server failed." }));
  if (response.ok) return reply;
  throw Object.assign(new Error(reply.error), { status: response.status });
}

export const callGame = (path = "", body, signal) =>
  call(`games/${encodeURIComponent(gameKey())}${path}`, body, signal);
