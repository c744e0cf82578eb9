// Requests to the server, which knows the rules and runs the bot, but remembers nothing.
// An exported page has a file of its own in place of this one.

const UNREACHABLE = "The program does not answer. Is “gonnect serve” still running?";

async function send(route, query, options) {
  const given = Object.entries(query).filter(([, value]) => value);
  const response = await fetch(`api/${route}?${new URLSearchParams(given)}`, options).catch(
    (error) => {
      throw options?.signal?.aborted ? error : new Error(UNREACHABLE);
    },
  );
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.error ?? `The program failed, with status ${response.status}.`);
}

export function ask(route, message, signal) {
  const headers = { "Content-Type": "application/json" };
  const body = JSON.stringify(message);
  return send(route, { game: message.game.game }, { method: "POST", headers, body, signal });
}

/** Without a name, that of the game which the page starts with. */
export const configOf = (game) => send("config", { game });

/** A file goes as its bytes, since only the engine can tell its encoding. */
export const upload = (file, options) => send("open", options, { method: "POST", body: file });
