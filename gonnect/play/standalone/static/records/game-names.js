// The games that a record may be of, by their names as people write them.

const MOST_WORDS = 3;
const ASTERISK = /(?<![*\w])\*(?=star\b(?!\*))/g; // It is spoken, unless it is emphasis.

/** In lower case and without accents. */
export function plainWords(text) {
  const apart = text.toLowerCase().replace(ASTERISK, "star ").normalize("NFD");
  return apart.replace(/[\u0300-\u036f]/g, "").match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** `misere-hex` for `Misère Hex`, and so on. Null if it is no game's name. */
export const gameCalled = (text, sgf) => spelt(plainWords(text.slice(0, 60)), sgf);

function spelt(words, { knownGames }) {
  const letters = words.join("");
  return Object.hasOwn(knownGames, letters) ? knownGames[letters] : null;
}

/** The `games` that plain words name, the longest name first; and the `others` that are left. */
export function gamesAmong(words, sgf) {
  const [games, others] = [new Set(), new Set()];
  for (let start = 0; start < words.length; ) {
    let end = Math.min(start + MOST_WORDS, words.length);
    while (end > start + 1 && !spelt(words.slice(start, end), sgf)) end--;
    const game = spelt(words.slice(start, end), sgf);
    (game ? games : others).add(game ?? words[start]);
    start = end;
  }
  return { games: [...games], others: [...others] };
}
