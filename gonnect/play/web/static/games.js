// Putting another game on the table. The one that was there joins the earlier ones.

import { arrive, askHere, complain, refresh, tell } from "./actions.js";
import { ask, configOf } from "./api.js";
import { replayedTree, setupOf } from "./record.js";
import { afterSwap, here, other, state } from "./state.js";
import { links, stones } from "./tree.js";
import { count, level, today } from "./view/words.js";

const MOST_EARLIER = 30;
const HANDICAP_LEVEL = "strong"; // It chooses the points.

/** `geometry` is asked for if it is not given. */
export async function takeUp(game, geometry) {
  const { game: name, size } = game.tree.start;
  const config = name === state.config.game ? state.config : await configOf(name);
  geometry ??= (await ask("replay", { game: { game: name, size } })).geometry;
  const replaced = state.game && hasContent(state.game) ? [state.game] : [];
  const earlier = [...replaced, ...state.earlier].filter((each) => each !== game);
  Object.assign(state, { game, config, geometry, earlier: thinned(earlier) });
  arrive();
}

/** A puzzle is in its file. */
const hasContent = ({ tree, draft, quiz }) =>
  draft || (!quiz?.file && (tree.made > 1 || "PL" in setupOf(tree.start, state.geometry.opening)));

/** The shortest goes, so that no number of false starts pushes a real game out. */
function thinned(games) {
  if (games.length <= MOST_EARLIER) return games;
  const shortest = games.slice(1).reduce((a, b) => (b.tree.made <= a.tree.made ? b : a));
  return games.filter((game) => game !== shortest);
}

/** A game for study, unless `fields` say otherwise. */
export function begin(fields, geometry) {
  return takeUp({ mode: "study", you: null, level: state.choices.level, ...fields }, geometry);
}

export async function newGame(choices) {
  const { game, size, swap, colour, handicap } = choices;
  const colours = { both: null, either: Math.random() < 0.5 ? "black" : "white" };
  const you = colour in colours ? colours[colour] : colour;
  if (state.game) tell("Getting the game ready…");
  const start = handicap ? await withHandicap(game, size, you ?? "black", handicap) : { swap };
  const answer = await ask("replay", { game: { game, size, ...start } });
  const isBlacks = handicap && you !== "white";
  const tree = replayedTree(answer, { DT: [today()], ...(isBlacks && { HA: [`${handicap}`] }) });
  state.choices = { ...choices };
  await begin({ tree, mode: "play", you, choices }, answer.geometry);
}

export const playAgain = ({ key } = level()) => newGame({ ...state.game.choices, level: key });

/** The bot makes so many moves in a row for one colour. Then it is the other's turn. */
async function withHandicap(game, size, colour, stoneCount) {
  const setup = { ...(await ask("replay", { game: { game, size } })).game.setup, turn: colour };
  for (let placed = 0; placed < stoneCount; placed++) {
    const { step } = await ask("reply", { game: { game, size, setup }, level: HANDICAP_LEVEL });
    if (step.ending || !step.placed[step.move]) {
      const most = count(placed, "stone");
      throw new Error(`the handicap is too large for this board; try ${most} or a larger board`);
    }
    setup[colour].push(step.move);
  }
  return { setup: { ...setup, turn: other(colour) } };
}

export async function setMode(mode) {
  state.game.quiz = null;
  if (mode === "setup") {
    const { tree } = state.game;
    // The stones are kept in the order of their coming, which decides any links.
    const first = Object.fromEntries((tree.start.setup.order ?? []).map((point) => [point, null]));
    state.game.draft = {
      stones: { ...first, ...stones(tree) },
      links: links(tree),
      turn: here().turn,
    };
    return arrive();
  }
  await settleDraft();
  const { game } = state;
  if (mode !== game.mode && !game.choices && !game.isPlayed)
    game.you = mode === "play" ? afterSwap(here().turn) : null;
  game.mode = mode;
  arrive();
}

export function editDraft(change) {
  const { draft } = state.game;
  change(draft);
  arrive();
  if (state.geometry.look === "holes") link(draft).catch(complain);
}

/** Pegs are shown with the links that they would have, were the draft finished. */
async function link(draft) {
  const { steps } = await askHere("replay", { game: drafted(draft) });
  draft.links = steps[0].linked ?? [];
  refresh();
}

function drafted({ stones, turn }) {
  const { game, size } = state.game.tree.start;
  const held = (colour) => Object.keys(stones).filter((point) => stones[point] === colour);
  const setup = { black: held("black"), white: held("white"), grey: held("grey"), turn };
  return { game, size, setup: { ...setup, order: Object.keys(stones) } };
}

export const placeInDraft = (point, colour) =>
  editDraft(({ stones }) => {
    const isNew = colour && stones[point] !== colour;
    delete stones[point];
    if (isNew) stones[point] = colour;
  });

export function dropDraft() {
  state.game.draft = null;
  arrive();
}

export async function finishDraft() {
  const { game } = state;
  const answer = await ask("replay", { game: drafted(game.draft) });
  game.draft = null;
  await begin({ tree: replayedTree(answer, { DT: [today()] }) }, answer.geometry);
}

/** Whatever leaves Set up, but Cancel, goes on with the stones that are on the board. */
export async function settleDraft() {
  const { draft, tree } = state.game;
  if (!draft) return;
  const look = (held, joined, turn) =>
    `${Object.entries(held).sort()} ${[...joined].sort()} ${turn}`;
  const before = look(stones(tree), links(tree), here().turn);
  if (look(draft.stones, draft.links ?? [], draft.turn) === before) dropDraft();
  else await finishDraft();
}
