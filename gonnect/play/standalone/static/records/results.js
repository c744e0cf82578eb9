// Who won: what a record says, in SGF's terms, against what its moves show.

import { COLOURS, LOSSES, PASS, initial, isLoss, other } from "./nodes.js";

const SCORES = {
  "1-0": "B+",
  "0-1": "W+",
  "1/2-1/2": "0",
  "½-½": "0",
  "0-0": "0",
  draw: "0",
  0: "0",
};
const REASONS = { resign: "R", time: "T", forfeit: "F" };

/** `B+R` for `Black wins by resignation`, and so on. Null if it is no result. */
export function sgfResult(text) {
  const words = text.toLowerCase().trim().replace(/\s+/g, " ");
  const score = /^([bw]) ?\+ ?([\w.]?)([\w.]*)$/.exec(words);
  if (score) return `${score[1]}+${score[2]}`.toUpperCase() + score[3];
  const win = /^(b|w|black|white)(?: (?:wins|won)\b(.*))?$/.exec(words);
  if (!win) return Object.hasOwn(SCORES, words) ? SCORES[words] : null;
  return `${initial(win[1])}+${REASONS[/resign|time|forfeit/.exec(win[2])?.[0]] ?? ""}`;
}

export const winnerIn = (result) => (result?.[1] === "+" && COLOURS[initial(result)]) || null;

/** Give each player's name, rank and result to the other colour. */
export function exchangePlayers(root) {
  for (const names of [
    ["PB", "PW"],
    ["BR", "WR"],
    ["BT", "WT"],
  ]) {
    const texts = names.map((name) => root.fact(name)).reverse();
    names.forEach((name, index) => root.setFact(name, texts[index]));
  }
  const result = root.fact("RE");
  if (winnerIn(result)) root.setFact("RE", initial(other(winnerIn(result))) + result.slice(1));
}

/** The winner's lead where each score is one number, and else nothing. */
function margin(board) {
  const [own, theirs] = [board.winner, other(board.winner)].map((colour) => board.score(colour));
  return own.length === 1 && theirs.length === 1 && own[0] > theirs[0] ? own[0] - theirs[0] : "";
}

/** `board` is at the main line's end. Returns the `notices`, and whether the result `isAsStated`. */
export function settleResult(root, board, namesStarters) {
  const [line, notices] = [root.line(), []];
  const closing = line
    .slice(
      Math.max(
        0,
        line.findLastIndex(({ move }) => move),
      ),
    )
    .flatMap((node) => Object.keys(COLOURS).map((name) => [COLOURS[name], node.text(name)]));
  const [loser, how] = closing.find(([, move]) => isLoss(move)) ?? [];
  const onBoard =
    board.isOver && (board.winner ? `${initial(board.winner)}+${margin(board)}` : "0");
  const shown = onBoard || (loser && `${initial(other(loser))}+${LOSSES[how]}`);
  const differs = () => shown && ![null, winnerIn(shown)].includes(winnerIn(root.fact("RE")));
  const isAsStated = !differs();
  if (board.swapped && (namesStarters ?? !isAsStated)) {
    exchangePlayers(root);
    const change = board.tookSwap ? "the swap" : "the second player took Black";
    notices.push(
      `The record's names and result go by the colours before ${change}, so they are exchanged.`,
    );
  }
  if (differs() && onBoard) {
    notices.push(`The record's result is not the board's, which is ${shown}.`);
    root.setFact("RE", shown);
  } else if (differs())
    notices.push(`The record's result is kept, but its last move gives ${shown}.`);
  else if (shown && ["", !onBoard && shown.slice(0, 2)].includes(root.fact("RE")))
    root.setFact("RE", shown);
  else if (!shown && closing.some(([, move]) => move === PASS)) {
    notices.push(`The closing passes are not played: ${board.rules.name} has no passing.`);
  }
  return { notices, isAsStated };
}
