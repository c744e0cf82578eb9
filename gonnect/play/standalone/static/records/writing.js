// Records as SGF that Go editors open, or with named points where the board is not Go's.

import { COLOURS, Node, PASS, SWAP, initial, isLoss } from "./nodes.js";
import { LETTERS } from "./points.js";
import { serialise } from "./formats/sgf.js";

/** `nodes` are in the flat form of docs/records.md. */
export function toSgf({ swap, nodes }, rules, sgf) {
  const root = Node.grown(nodes);
  const { isLikeGo } = rules.naming;
  const named = [
    rules.name[0].toUpperCase() + rules.name.slice(1),
    rules.hasSwap && !swap && sgf.noSwap,
    root.text("RU"),
  ];
  const header = { FF: "4", CA: "UTF-8", AP: sgf.application, SZ: `${rules.size}` };
  Object.assign(header, {
    GM: sgf.number,
    RU: named.filter(Boolean).join(", "),
  });
  for (const [name, text] of Object.entries(header)) root.set(name, text);

  const width = rules.shape[1];
  const point = (name) => {
    const at = rules.numbers.get(name);
    if (!(at < rules.pointCount)) return name;
    return isLikeGo ? LETTERS[at % width] + LETTERS[Math.floor(at / width)] : name.toLowerCase();
  };
  const special = new Map([isLikeGo ? [PASS, ""] : [SWAP, "swap-sides"]]);
  for (const [, node] of root.rows()) {
    if (node.move) node.set(initial(node.colour), node.move);
    node.renamePoints(sgf.pointProperties, point);
    for (const name of Object.keys(COLOURS).filter((each) => each in node.properties)) {
      const [move] = node.properties[name];
      node.properties[name] = [special.get(move) ?? move.split(",").map(point).join(",")];
      if (isLikeGo && (move === SWAP || isLoss(move))) turnIntoName(node, name);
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
