// A game and its branches, as plain data that can be stored. It knows no rules: each node holds
// a step, in which the server says what its move did.
//
// tree: { start, geometry, nodes: {id: node}, at: the id on show, made: the next id }
// node: the step, and { id, parent, children, next: the child that the line follows }

const ROOT = 0;

/** The tree of a game that the server sent, with its last move on show. */
export function plant({ game: { moves, ...start }, geometry, steps, variations = [] }) {
  const root = { ...steps[0], id: ROOT, parent: null, children: [], next: null };
  const tree = { start, geometry, nodes: { [ROOT]: root }, at: ROOT, made: 1 };
  for (const step of steps.slice(1)) extend(tree, step);
  const main = path(tree);
  for (const variation of variations) {
    tree.at = main[variation.after].id;
    for (const step of variation.steps) extend(tree, step);
  }
  for (const node of main) visit(tree, node.id);
  return tree;
}

export const current = (tree) => tree.nodes[tree.at];

/** Make a move from the node on show. A move already tried there keeps what followed it. */
export function extend(tree, step) {
  const parent = current(tree);
  let id = parent.children.find((child) => tree.nodes[child].move === step.move);
  if (id === undefined) {
    id = tree.made++;
    tree.nodes[id] = { ...step, id, parent: parent.id, children: [], next: null };
    parent.children.push(id);
  }
  visit(tree, id);
}

export function visit(tree, id) {
  tree.at = id;
  const parent = tree.nodes[current(tree).parent];
  if (parent) parent.next = id;
}

/** Step back, and forget the move unless others follow it. */
export function retract(tree) {
  const node = current(tree);
  const parent = tree.nodes[node.parent];
  tree.at = parent.id;
  if (node.children.length) return;
  delete tree.nodes[node.id];
  parent.children = parent.children.filter((id) => id !== node.id);
  parent.next = parent.children.at(-1) ?? null;
}

/** The nodes from the start to the one on show. A node's index is its count of moves. */
export function path(tree) {
  const nodes = [];
  for (let node = current(tree); node; node = tree.nodes[node.parent]) nodes.push(node);
  return nodes.reverse();
}

/** The path, and the moves that follow it. */
export function line(tree) {
  const nodes = path(tree);
  while (nodes.at(-1).next !== null) nodes.push(tree.nodes[nodes.at(-1).next]);
  return nodes;
}

/** The other moves that were tried in place of this node's. */
export function alternatives(tree, node) {
  const siblings = tree.nodes[node.parent]?.children ?? [];
  return siblings.filter((id) => id !== node.id).map((id) => tree.nodes[id]);
}

/** Every line that leaves `main`, from where it does so to its end. */
export function variations(tree, main) {
  const made = new Map(main.map((node, index) => [node.id, index]));
  const ends = Object.values(tree.nodes).filter((n) => !n.children.length && !made.has(n.id));
  return ends.map((end) => {
    const nodes = [end];
    while (!made.has(nodes[0].parent)) nodes.unshift(tree.nodes[nodes[0].parent]);
    const moves = nodes.map((node) => node.move);
    return { after: made.get(nodes[0].parent), moves, comment: nodes[0].comment };
  });
}

/** The game up to the last of `nodes`, as the server reads it. */
export const gameOf = (tree, nodes = path(tree)) => ({
  ...tree.start,
  moves: nodes.slice(1).map((node) => node.move),
});

/** The colour on each point that holds a stone. */
export function stones(tree) {
  const colours = {};
  for (const node of path(tree)) {
    Object.assign(colours, node.placed);
    for (const point of node.captured) delete colours[point];
  }
  return colours;
}
