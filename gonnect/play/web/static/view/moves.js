// The list of moves, with the branches and the comment at the move on show.

import { seek, show, stepBy } from "../actions.js";
import { $, html, onPress, redraw, setAttribute, setEnabled, setText } from "./dom.js";
import { here, state } from "../state.js";
import { alternatives, line } from "../tree.js";

const SIGNS = { doubtful: "?!", mistake: "?", blunder: "??" };

export function wireMoves() {
  onPress("first", () => seek(0));
  onPress("back", () => stepBy(-1));
  onPress("forward", () => stepBy(1));
  onPress("last", () => seek(Infinity));
  for (const list of [$("moves"), $("branches")]) {
    list.addEventListener("click", ({ target }) => {
      const button = target.closest("button");
      if (button) show(Number(button.dataset.node));
    });
  }
}

export function drawMoves() {
  const { tree } = state.game;
  const node = here();
  const entries = line(tree)
    .slice(1)
    .map((each) => entry(tree, each));
  const isNew = redraw($("moves"), entries, () => entries.map(listItem));
  markCurrent(node, isNew);
  for (const id of ["first", "back"]) setEnabled($(id), node.parent !== null);
  for (const id of ["forward", "last"]) setEnabled($(id), node.next !== null);
  drawBranches(alternatives(tree, node).map(({ id, move }) => ({ id, move })));
  $("comment").hidden = !node.comment;
  setText($("comment"), node.comment ?? "");
}

function entry(tree, node) {
  const { id, move, colour, mark, mistake } = node;
  const verdict = mark ?? (state.showChances ? mistake?.verdict : undefined);
  return { id, move, colour, verdict, isFork: alternatives(tree, node).length > 0 };
}

function listItem({ id, move, colour, verdict, isFork }, index) {
  const facts = [colour, verdict, isFork && "has branches"].filter(Boolean);
  const kinds = [verdict && "mistake", isFork && "fork"].filter(Boolean);
  const button = html(
    "button",
    { "data-node": id, tabindex: -1 },
    html("small", {}, String(index + 1)),
    html("span", { class: `disc ${colour}` }),
    html("span", { class: kinds.join(" ") }, move + (SIGNS[verdict] ?? "")),
    html("span", { class: "unseen" }, `, ${facts.join(", ")}`),
  );
  return html("li", {}, button);
}

/** Only the move on show is a stop for the Tab key; the arrow keys reach the others. */
function markCurrent({ id }, isNew) {
  const list = $("moves");
  const before = list.querySelector("[aria-current]");
  const now = list.querySelector(`[data-node="${id}"]`);
  if (now === before && !isNew) return;
  for (const button of [before, now].filter(Boolean)) {
    setAttribute(button, "aria-current", button === now ? "step" : null);
    button.tabIndex = button === now ? 0 : -1;
  }
  if (list.contains(document.activeElement)) now?.focus({ preventScroll: true });
  list.scrollTop = (now?.offsetTop ?? 0) - list.clientHeight / 2 + 14;
}

function drawBranches(others) {
  $("branches").hidden = !others.length;
  redraw($("branches"), others, () => [
    html("small", {}, "Also tried here:"),
    ...others.map(({ id, move }) => html("button", { "data-node": id }, move)),
  ]);
}
