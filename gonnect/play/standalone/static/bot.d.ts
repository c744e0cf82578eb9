// The interface of a bot that `gonnect export` wrote as an ES module.

/** Compiles the bot. Call it once, and use the result for any number of games. */
export function load(): Promise<Bot>;

/** Thrown for a move that breaks a rule, or names no point. */
export class IllegalMove extends Error {}

export interface Bot {
  /** The name of its game, such as "hex". */
  readonly game: string;
  /** The size that it plays when a position gives none. */
  readonly size: number;
  readonly sizes: readonly number[];
  /** The web page's levels. */
  readonly levels: readonly string[];

  /** Where a turn has several steps, these are the steps that may come next. */
  legalMoves(position?: Position): string[];
  /** The position after a move or a step; with none, the same position, described. */
  play(position?: Position, move?: string): State;
  /** The bot's whole turn, which may be "swap". */
  choose(request?: Position & Budget): Promise<Choice>;
  /** What a search thinks of a position. It never swaps: a negative value says to. */
  analyse(request?: Position & Budget): Promise<Analysis>;
}

export type Colour = "black" | "white";

/** Plain data, which no call changes. */
export interface Position {
  size?: number;
  /** The finished turns, such as ["C3", "swap", "E5"]. A turn of several steps is "A3,C2". */
  moves?: readonly string[];
  /** The steps of a turn that is under way. */
  picks?: readonly string[];
  /** Whether the second move may be "swap". It is on by default. */
  swap?: boolean;
  /** Stones to start from, in place of the game's opening. In TwixT, their `order` decides links. */
  setup?: { black?: string[]; white?: string[]; grey?: string[]; order?: string[]; turn?: Colour };
}

export interface State extends Position {
  size: number;
  moves: string[];
  picks: string[];
  swap: boolean;
  /** The colour on each point that holds a stone. */
  stones: Record<string, Colour | "grey">;
  /** The two ends of each, in a game that has links. */
  links: [string, string][];
  turn: Colour;
  /** Whether the player who opened now has White. */
  swapped: boolean;
  isOver: boolean;
  /** Null before the end, and for a draw. */
  winner: Colour | null;
}

/** A search ends at its first limit. With none, it has the budget that the bot was exported with. */
export interface Budget {
  visits?: number;
  seconds?: number;
  /** One of `levels`, in place of both limits. */
  level?: string;
  /** Aborting it rejects the promise. */
  signal?: AbortSignal;
}

export interface Choice {
  move: string;
  /** For the player to move, from -1 for a loss to 1 for a win. */
  value: number;
}

export interface Analysis extends Choice {
  visits: number;
  /** Whether the value is certain. */
  proven: boolean;
  /** The steps that were visited, best first. */
  candidates: Candidate[];
}

export interface Candidate extends Choice {
  visits: number;
  /** The network's own probability for it. */
  prior: number;
  /** The best play, starting with this step. */
  line: string[];
}
