// A game and its side lines, as plain data that can be stored. It knows no rules.
//
// tree: { start, nodes: {id: node}, at: the id on show, made: the next id }
// node: { id, parent, children, next: the child that the line on show follows, properties: SGF's }
//
// The root and each move also hold a step, in which the engine says what the move did. Any other
// node is a note, on the position before it. The real game follows each node's first child.
// It stops short of one that `isAside`: such a move is no part of the game, though none else follows.
// Nothing is ever removed: a move that is taken back is marked `isUndone`.

const ROOT = 0;

export function plant(start, fields) {
  const tree = { start, nodes: {}, at: ROOT, made: ROOT };
  add(tree, null, fields);
  return tree;
}

export function add(tree, parent, fields) {
  const node = { properties: {}, ...fields, id: tree.made++, parent, children: [], next: null };
  tree.nodes[node.id] = node;
  if (parent !== null) {
    tree.nodes[parent].children.push(node.id);
    tree.nodes[parent].next ??= node.id;
  }
  return node;
}

export const root = (tree) => tree.nodes[ROOT];
export const current = (tree) => tree.nodes[tree.at];
export const isPosition = (node) => node.parent === null || Boolean(node.move);

const rank = ({ isAside, isUndone }) => (isUndone ? 2 : Number(Boolean(isAside)));
export const allChildren = (tree, node) =>
  node.children.map((id) => tree.nodes[id]).sort((a, b) => rank(a) - rank(b));
export const children = (tree, node) => allChildren(tree, node).filter((c) => !c.isUndone);

/**
 * Go on from the position on show. A move that was tried there keeps what followed it.
 * A new one that `isTrial` does not join the real game.
 */
export function extend(tree, fields, isTrial) {
  let parent = current(tree);
  while (parent.closes) parent = tree.nodes[parent.parent];
  const isSame = ({ move, resigned }) => move === fields.move && resigned === fields.resigned;
  const isAside = isTrial && realLine(tree).includes(parent);
  const known = allChildren(tree, parent).find(isSame);
  visit(tree, (known ?? add(tree, parent.id, { ...fields, ...(isAside && { isAside }) })).id);
}

/** Show a node, and make the line on show go through it. What was taken back returns. */
export function visit(tree, id) {
  tree.at = id;
  for (const node of path(tree).slice(1)) {
    const parent = tree.nodes[node.parent];
    if (node.isUndone) parent.children = [...without(parent.children, node.id), node.id];
    delete node.isUndone;
    parent.next = node.id;
  }
}

/** Step back, and take the move back too, unless it is a record's or others follow it. */
export function retract(tree) {
  const node = current(tree);
  const parent = tree.nodes[node.parent];
  tree.at = parent.id;
  if (node.isRecorded || children(tree, node).length) return;
  node.isUndone = true;
  parent.next = children(tree, parent)[0]?.id ?? null;
}

/** Make the line on show the real game. */
export function promote(tree, nodes = line(tree)) {
  for (const node of nodes.slice(1)) {
    const parent = tree.nodes[node.parent];
    parent.children = [node.id, ...without(parent.children, node.id)];
    delete node.isAside;
  }
}

/** Make the real game end at the node on show. All else that follows `from` is set aside. */
export function conclude(tree, from = [current(tree)]) {
  for (const node of from.flatMap((each) => allChildren(tree, each))) node.isAside = true;
  promote(tree, path(tree));
  current(tree).next = null;
}

/** Follow the real game again, from where the line on show left it at the latest. */
export function rejoin(tree) {
  const real = realLine(tree);
  const shared = path(tree).findLast((node, depth) => node === real[depth]);
  real.forEach((node, depth) => (node.next = real[depth + 1]?.id ?? null));
  tree.at = shared.id;
}

/** The nodes from the start to the one on show. */
export function path(tree) {
  const nodes = [];
  for (let node = current(tree); node; node = tree.nodes[node.parent]) nodes.push(node);
  return nodes.reverse();
}

/** The path, and the nodes that follow it. */
export function line(tree) {
  const nodes = path(tree);
  while (nodes.at(-1).next !== null) nodes.push(tree.nodes[nodes.at(-1).next]);
  return nodes;
}

export function realLine(tree) {
  const nodes = [];
  for (let node = root(tree); node && !node.isAside; [node] = children(tree, node))
    nodes.push(node);
  return nodes;
}

export const showsRealGame = (tree) => line(tree).at(-1) === realLine(tree).at(-1);

/** Without the notes, so that a node's index is its count of moves. */
export const positions = (nodes) => nodes.filter(isPosition);

/** Every node, each before its children. `childrenOf` may leave some out. */
export function* walk(tree, childrenOf = children) {
  const waiting = [root(tree)];
  while (waiting.length) {
    const node = waiting.pop();
    yield node;
    for (const child of childrenOf(tree, node).reverse()) waiting.push(child);
  }
}

/** The game up to the last of `nodes`, as the engine reads it. */
export const gameOf = (tree, nodes = path(tree)) => ({
  ...tree.start,
  moves: nodes.flatMap((node) => node.move ?? []),
});

/** The colour on each point that holds a stone. */
export function stones(tree) {
  const colours = {};
  for (const node of positions(path(tree))) {
    Object.assign(colours, node.placed);
    for (const point of node.captured) delete colours[point];
  }
  return colours;
}

/** The pairs of stones that are linked, in a game where only links connect. */
export function links(tree) {
  const found = new Map();
  for (const { linked = [], unlinked = [] } of path(tree)) {
    for (const ends of linked) found.set(String(ends), ends);
    for (const ends of unlinked) found.delete(String(ends));
  }
  return [...found.values()];
}

const without = (ids, unwanted) => ids.filter((id) => id !== unwanted);
