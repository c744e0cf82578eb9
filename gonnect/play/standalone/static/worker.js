// The engine of an exported page. Its first message is what the file holds; requests follow.

import { Engine } from "./engine/engine.js";

const stops = new Map();
let ready;

self.addEventListener("message", async ({ data: { contents, id, stop, route, message } }) => {
  if (contents) ready = Engine.start(JSON.parse(contents));
  else if (stop) stops.get(id)?.abort();
  else self.postMessage(route ? { id, ...(await reply(id, route, message)) } : {});
});

async function reply(id, route, message) {
  const stop = new AbortController();
  stops.set(id, stop);
  try {
    return { answer: await (await ready)[route](message, stop.signal) };
  } catch (error) {
    return { error: error.message };
  } finally {
    stops.delete(id);
  }
}
