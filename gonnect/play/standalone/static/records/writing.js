// Records as SGF that Go editors open, or Hex editors where the cells are hexagons.

import { COLOURS, Node, PASS, SWAP, initial, isLoss } from "./nodes.js";
import { LETTERS } from "./points.js";
import { serialise } from "./sgf.js";

/** `nodes` are in the flat form of docs/records.md. */
export function toSgf({ swap, nodes }, rules, sgf) {
  const root = Node.grown(nodes);
  const { hexagonal } = rules.geometry;
  const number = Object.keys(sgf.gameNumbers).find((key) => sgf.gameNumbers[key] === rules.name);
  const named = [
    rules.name[0].toUpperCase() + rules.name.slice(1),
    !swap && sgf.noSwap,
    root.text("RU"),
  ];
  const header = { FF: "4", CA: "UTF-8", AP: sgf.application, SZ: `${rules.size}` };
  Object.assign(header, {
    GM: number ?? (hexagonal ? "" : "1"),
    RU: named.filter(Boolean).join(", "),
  });
  for (const [name, text] of Object.entries(header)) root.set(name, text);

  const width = rules.shape[1];
  const point = (name) => {
    const at = rules.numbers.get(name);
    if (!(at < rules.pointCount)) return name;
    return hexagonal ? name.toLowerCase() : LETTERS[at % width] + LETTERS[Math.floor(at / width)];
  };
  const special = new Map([hexagonal ? [SWAP, "swap-sides"] : [PASS, ""]]);
  for (const [, node] of root.rows()) {
    if (node.move) node.set(initial(node.colour), node.move);
    node.renamePoints(sgf.pointProperties, point);
    for (const name of Object.keys(COLOURS).filter((each) => each in node.properties)) {
      const [move] = node.properties[name];
      node.properties[name] = [special.get(move) ?? point(move)];
      if (!hexagonal && (move === SWAP || isLoss(move))) turnIntoName(node, name);
    }
  }
  return serialise(root);
}

/** Go editors know neither swap nor resignation. A name that the node has goes to one after it. */
function turnIntoName(node, property) {
  const name = node.text(property);
  if (!["", name].includes(node.text("N"))) {
    const following = new Node(null, null, { N: node.properties.N });
    [following.children, node.children] = [node.children, [following]];
  }
  node.set(property, null);
  node.set("N", name);
}
