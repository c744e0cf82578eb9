// Requests to the server, which knows the rules and runs the bot, but remembers nothing.

const UNREACHABLE = "The program does not answer. Is “gonnect serve” still running?";

async function send(path, options) {
  const response = await fetch(path, options).catch((error) => {
    throw options?.signal?.aborted ? error : new Error(UNREACHABLE);
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.error ?? `The program failed, with status ${response.status}.`);
}

export const get = async (path) => (await send(path)).json();

export async function ask(route, message, signal) {
  const headers = { "Content-Type": "application/json" };
  const body = JSON.stringify(message);
  return (await send(`api/${route}`, { method: "POST", headers, body, signal })).json();
}

/** A file goes as its bytes, since only the server can tell its encoding. */
export async function upload(body, options) {
  return (await send(`api/load?${new URLSearchParams(options)}`, { method: "POST", body })).json();
}
