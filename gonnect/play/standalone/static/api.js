// Takes the place of the server's api.js: the same requests go to a worker, made from this file.

const text = (id) => document.getElementById(id).textContent;
const waiting = new Map();
let made = 0;

const worker = new Worker(
  URL.createObjectURL(new Blob([JSON.parse(text("engine"))], { type: "text/javascript" })),
);
worker.postMessage({ contents: text("contents") });
worker.addEventListener("message", ({ data: { id, answer, error } }) => {
  waiting.get(id)?.(answer, error);
});
worker.addEventListener("error", ({ message }) => {
  for (const settle of waiting.values()) settle(null, `The bot has failed: ${message}`);
});

export function ask(route, message, signal) {
  const id = made++;
  const stop = () => {
    worker.postMessage({ id, stop: true });
    waiting.get(id)();
  };
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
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
