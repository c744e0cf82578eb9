// The list of the moves on show, with the comment at the one on the board.

import { following, seek, show, stepBack, stepForward } from "../actions.js";
import { commentOn, markOn } from "../record.js";
import { annotated, here, isGuessing, isUnsettled, shown, state } from "../state.js";
import { children, line, realLine } from "../tree.js";
import { $, html, onPress, redraw, reveal, setAttribute, setEnabled, setText } from "./dom.js";

const FAULTS = { doubtful: "?!", mistake: "?", blunder: "??" };
const SIGNS = { ...FAULTS, good: "!", interesting: "!?" };

export function wireMoves() {
  onPress("first", () => seek(0));
  onPress("back", stepBack);
  onPress("forward", stepForward);
  onPress("last", () => seek(Infinity));
  $("moves").addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button) show(Number(button.dataset.node));
  });
}

export function drawMoves() {
  const { tree } = state.game;
  const node = shown();
  const real = new Set(realLine(tree));
  const entries = line(tree)
    .filter(({ move }) => move)
    .map((each) => entry(tree, each, !real.has(each)));
  redraw($("moves"), entries, () => entries.map(listItem));
  $("moves").dataset.columns = columns();
  markCurrent(here());
  const isFree = !isGuessing();
  for (const id of ["first", "back"]) setEnabled($(id), isFree && node.parent !== null);
  setEnabled($("forward"), isFree && following() !== undefined);
  setEnabled($("last"), isFree && node.next !== null);
  $("comment").hidden = !annotated().length || !Object.values(tree.nodes).some(commentOn);
  setText($("comment"), annotated().map(commentOn).filter(Boolean).join("\n"));
}

/** As many as the game's longest moves leave room for. */
function columns() {
  if (state.config.longest_turn > 1) return 2;
  return state.geometry.rows.flat().some(({ name }) => name.length > 3) ? 3 : 4;
}

function entry(tree, node, isAside) {
  const { id, move, mistake, parent } = node;
  const colour = isUnsettled(tree.nodes[parent]) ? "unsettled" : node.colour;
  const verdict = markOn(node) ?? (state.showChances ? mistake?.verdict : undefined);
  const isFork = children(tree, tree.nodes[parent]).length > 1;
  return { id, move, colour, verdict, isFork, isAside };
}

function listItem({ id, move, colour, verdict, isFork, isAside }, index) {
  const facts = [colour, verdict, isFork && "has branches", isAside && "side line"].filter(Boolean);
  const kinds = [verdict in FAULTS && "mistake", isFork && "fork"].filter(Boolean);
  const button = html(
    "button",
    { "data-node": id, tabindex: -1 },
    html("small", {}, String(index + 1)),
    html("span", { class: `disc ${colour}` }),
    html("span", { class: kinds.join(" ") }, move + (SIGNS[verdict] ?? "")),
    html("span", { class: "unseen" }, `, ${facts.join(", ")}`),
  );
  return html("li", { class: isAside ? "aside" : null }, button);
}

/** Only the move on show is a stop for the Tab key; the arrow keys reach the others. */
function markCurrent({ id }) {
  const list = $("moves");
  const before = list.querySelector("[aria-current]");
  const now = list.querySelector(`[data-node="${id}"]`);
  if (now === before) return;
  for (const button of [before, now].filter(Boolean)) {
    setAttribute(button, "aria-current", button === now ? "step" : null);
    button.tabIndex = button === now ? 0 : -1;
  }
  if (list.contains(document.activeElement)) now?.focus({ preventScroll: true });
  if (now) reveal(now, list, id);
}
