// Takes the place of the server's api.js: the same requests go to a worker, made from this file.

const text = (id) => document.getElementById(id).textContent;
// In seconds. A search answers between positions, which take longer on a larger network.
const PATIENCE = 20 + text("contents").length / 1e6;
const FORBIDDEN =
  "This site's security policy does not let the bot start. It must allow “worker-src blob:”.";
const SILENT = "The bot has stopped answering. Try again, or reload the page.";

const waiting = new Map();
let made = 0;
let worker = null;
let silence = 0;

function start() {
  const script = new Blob([JSON.parse(text("engine"))], { type: "text/javascript" });
  const started = new Worker(URL.createObjectURL(script));
  started.postMessage({ contents: text("contents") });
  started.addEventListener("message", ({ data: { id, answer, error } }) => {
    silence = 0;
    waiting.get(id)?.(answer, error);
  });
  // An error with no message is one of loading, which for a blob only a policy prevents.
  started.addEventListener("error", ({ message }) => {
    fail(message ? `The bot has failed: ${message}` : FORBIDDEN);
  });
  return started;
}

/** The next request starts a new worker. */
function fail(cause) {
  worker?.terminate();
  [worker, silence] = [null, 0];
  for (const settle of waiting.values()) settle(null, cause);
}

// Ticks are counted, and not time, so that a computer may sleep.
setInterval(() => {
  if (!waiting.size) return;
  if (++silence > PATIENCE) fail(SILENT);
  else worker.postMessage({});
}, 1000);

export function ask(route, message, signal) {
  const id = made++;
  const stop = () => {
    worker.postMessage({ id, stop: true });
    waiting.get(id)();
  };
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    worker ??= start();
    signal?.addEventListener("abort", stop);
    waiting.set(id, (answer, error) => {
      waiting.delete(id);
      signal?.removeEventListener("abort", stop);
      if (answer) resolve(answer);
      else reject(error ? new Error(error) : signal.reason);
    });
    worker.postMessage({ id, route, message });
  });
}

export const configOf = (game) => ask("config", { game });
export const upload = async (file, options) =>
  ask("open", { bytes: new Uint8Array(await file.arrayBuffer()), ...options });
