// A record's tree as it is read. The files here are short forms of those in gonnect/records, and
// are held to the same cases. A game is as deep as it is long, so nothing recurses over one.

export const PASS = "pass";
export const SWAP = "swap";
const SWAP_SIDES = "swap-sides";
export const SWAP_PIECES = "swap-pieces";
export const COLOURS = { B: "black", W: "white" };
export const LOSSES = { resign: "R", forfeit: "F", timeout: "T" };

const SPELLINGS = [
  [/^pass(es)?$/, PASS],
  [/^resign(s|ed)?$/, "resign"],
  [/^(forfeit(s|ed)?|lost)$/, "forfeit"],
  [/^timeout$/, "timeout"],
  [/^(swaps?|pie)$/, SWAP],
  [/^swapsides$/, SWAP_SIDES],
  [/^swappieces$/, SWAP_PIECES],
];

/** What a move that is no point means, however it is spelt. */
export function action(word) {
  const letters = word
    .slice(0, 20)
    .toLowerCase()
    .replace(/[^a-z0-9]/g, "");
  return word ? SPELLINGS.find(([spelling]) => spelling.test(letters))?.[1] : PASS;
}

export const isSwap = (move) => [SWAP, SWAP_SIDES, SWAP_PIECES].includes(move);
export const isLoss = (move) => Object.hasOwn(LOSSES, move);
export const other = (colour) => (colour === "black" ? "white" : "black");
export const initial = (colour) => colour[0].toUpperCase();
export const squeezed = (value) => value.toLowerCase().replace(/\s/g, "");
export const lookUp = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);
/** Of a pattern in the tables. */
export const regex = ([source, flags], more = "") => new RegExp(source, flags + more);
/** A game of a file that cannot be read. */
export const damaged = (cause) => () => {
  throw new Error(cause);
};

/** A root, with these moves below it. */
export function lineOf(moves) {
  const root = new Node();
  moves.reduce((last, move) => last.add(new Node(action(move) ?? squeezed(move))), root);
  return root;
}

export class Node {
  problem = null;
  children = [];

  constructor(move = null, colour = null, properties = {}) {
    Object.assign(this, { move, colour, properties: structuredClone(properties) });
  }

  /** The root of nodes that each name their parent's place. */
  static grown(rows) {
    const nodes = rows.map(({ move, colour, properties }) => new Node(move, colour, properties));
    rows.forEach(({ parent }, place) => nodes[parent]?.add(nodes[place]));
    return nodes[0];
  }

  add(child) {
    this.children.push(child);
    return child;
  }

  /** This node, its first child, and so on to the end. */
  line() {
    const nodes = [this];
    while (nodes.at(-1).children.length) nodes.push(nodes.at(-1).children[0]);
    return nodes;
  }

  /** Every node in the order of an SGF file, as [its parent's place, the node]. */
  rows() {
    const [rows, waiting] = [[], [[null, this]]];
    while (waiting.length) {
      const place = rows.push(waiting.pop()) - 1;
      for (const child of [...rows[place][1].children].reverse()) waiting.push([place, child]);
    }
    return rows;
  }

  copy() {
    return Node.grown(this.rows().map(([parent, node]) => ({ parent, ...node })));
  }

  /** A property as one line, which is empty if the node lacks it. */
  text(name) {
    return (this.properties[name]?.[0] ?? "").replaceAll("\n", " ").trim();
  }

  /** Without a text, the property is removed. */
  set(name, text) {
    if (text) this.properties[name] = [text];
    else delete this.properties[name];
  }

  /** Such as a player's name. It belongs in the root, but may be anywhere on the main line. */
  fact(name) {
    return (
      this.line()
        .find((node) => node.text(name))
        ?.text(name) ?? ""
    );
  }

  setFact(name, text) {
    if (text === this.fact(name)) return;
    for (const node of this.line()) node.set(name, null);
    this.set(name, text);
  }

  /** Rewrite the points that its marks, labels and set-up stones name. */
  renamePoints(pointProperties, rename) {
    for (const [name, values] of Object.entries(this.properties)) {
      if (name !== "LB" && !pointProperties.includes(name)) continue;
      const pointCount = name === "LB" ? 1 : 2;
      const renamed = (value) =>
        value.split(":").map((part, i) => (i < pointCount ? rename(part) : part));
      this.properties[name] = values.map((value) => renamed(value).join(":"));
    }
  }
}
