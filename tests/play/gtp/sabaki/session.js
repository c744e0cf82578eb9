// Drives the engine named on the command line as Sabaki does, and prints what happened as JSON.
const { Command, Controller, ControllerStateTracker } = require("@sabaki/gtp");

const [program, ...args] = process.argv.slice(2);
const controller = new Controller(program, args);
const tracker = new ControllerStateTracker(controller);
const seen = { stderr: [], reports: [], moves: [] };

async function send(line, subscriber) {
  const { error, content } = await controller.sendCommand(Command.fromString(line), subscriber);
  if (error) throw new Error(`${line}: ${content}`);
  return content;
}

async function analyse() {
  await send("lz-analyze B 2", ({ line }) => {
    if (line.startsWith("info ") && seen.reports.push(line) === 3) send("protocol_version");
  });
}

async function playToTheEnd() {
  for (let turn = 0; ; turn++) {
    const answer = await send(turn % 2 ? "lz-genmove_analyze W 10" : "genmove B");
    const move = answer.split(/\s/).pop();
    if (move === "resign") return;
    seen.moves.push(move);
  }
}

async function main() {
  controller.on("stderr", ({ content }) => seen.stderr.push(content));
  seen.name = await send("1 name");
  await tracker.sync({ komi: 6.5, boardsize: [13, 13], history: [] });
  await analyse();
  await tracker.sync({ boardsize: [5, 5], history: [] });
  await playToTheEnd();
  seen.score = await send("final_score");
  await tracker.sync({ history: tracker.state.history.slice(0, -2) });
  seen.boardTwoMovesBack = await send("showboard");
  await controller.stop();
  console.log(JSON.stringify(seen));
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
  controller.kill();
});
