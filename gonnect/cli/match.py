"""Play A against B, in pairs of games with the seats exchanged, and estimate A's lead in Elo."""

from __future__ import annotations

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from gonnect.cli import options
from gonnect.cli.display import note, progress

if TYPE_CHECKING:
    from gonnect.evaluation.matches.match import Match, MatchGame
    from gonnect.evaluation.matches.statistics import Sprt

DEFAULT_GAMES, DEFAULT_SPRT_GAMES = 100, 20_000


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help=options.PLAYER_HELP)
    parser.add_argument("b", metavar="B", help="its opponent")
    parser.add_argument(
        "--games",
        type=int,
        help=f"how many (default: {DEFAULT_GAMES}; with --sprt, at most {DEFAULT_SPRT_GAMES})",
    )
    parser.add_argument(
        "--sprt",
        type=_hypotheses,
        metavar="LO,HI",
        help="stop once it is clear whether A's lead is nearer LO or HI Elo, such as 0,50",
    )
    parser.add_argument("--sgf", type=Path, metavar="DIR", help="write each game to this folder")
    parser.add_argument(
        "--openings",
        default="",
        metavar="KIND_OR_PATH",
        help="even (the default), random, a folder of records, or a file with one on each line",
    )
    options.add_board(parser, swap=False)
    options.add_running(parser, json=True)


def run(arguments: Namespace) -> None:
    from gonnect.evaluation.matches.match import check_match, play_match
    from gonnect.evaluation.matches.openings import read_openings
    from gonnect.evaluation.matches.pairings import EVEN, KINDS, RANDOM, kind_of
    from gonnect.evaluation.matches.records import RecordFolder
    from gonnect.evaluation.matches.result import figures_of
    from gonnect.evaluation.matches.statistics import Sprt

    a, b = (options.player(spec, arguments) for spec in (arguments.a, arguments.b))
    game = options.game(arguments, (a, b))
    sprt = Sprt(*arguments.sprt) if arguments.sprt else None
    games = arguments.games
    if games is None:
        games = DEFAULT_SPRT_GAMES if sprt else DEFAULT_GAMES
    check_match(a, b, game, games)
    openings = arguments.openings.lower()
    if openings not in ("", EVEN, RANDOM):
        openings = read_openings(arguments.openings, game, note, lambda board: board)
    kind = kind_of(openings, arguments.swap)
    folder = RecordFolder(arguments.sgf, a.name, b.name) if arguments.sgf else None
    with progress("games", games) as advance:

        def on_game(played: MatchGame) -> None:
            advance(1)
            if played.forfeit:
                note(f"Game {played.number + 1} is forfeited by {played.forfeit}")
            if folder:
                folder.write(played)

        rules = {"swap": arguments.swap, "openings": openings, "sprt": sprt}
        match = play_match(a, b, game, games, **rules, seed=arguments.seed, on_game=on_game)
    if arguments.json:
        print(json.dumps(figures_of(match, a.name, b.name, sprt)))
    else:
        print(f"{a.name} against {b.name}, {game}, {KINDS[kind]}")
        print(_report(match, sprt, arguments.swap))


def _hypotheses(text: str) -> tuple[float, float]:
    from gonnect.evaluation.matches.statistics import MAX_SPRT_ELO

    try:
        low, high = map(float, text.split(","))
    except ValueError:
        raise ArgumentTypeError(f"{text[:30]!r} is not two Elo figures, such as 0,50") from None
    if not -MAX_SPRT_ELO <= low < high <= MAX_SPRT_ELO:
        raise ArgumentTypeError(f"LO must be below HI, and both within {MAX_SPRT_ELO} Elo of 0")
    return low, high


def _report(match: Match, sprt: Sprt | None, swap: bool) -> str:
    lines = [f"{len(match.games)} games: {match.tally}. Score {match.score:.1%}, {match.elo}."]
    splits = {f"as {k}": tally for k, tally in match.tallies_by("a_colour").items()}
    splits |= {f"by {k}": tally for k, tally in match.tallies_by("ending").items()}
    lines += [f"  {kind:<15}{tally}" for kind, tally in splits.items()]
    swaps = f"; {match.swaps} were swapped" * swap
    lines.append(f"{match.distinct_games} games were distinct{swaps}.")
    if (forfeits := match.forfeits).wins or forfeits.losses:
        lines.append(f"A forfeited {forfeits.losses} and B {forfeits.wins}, which count as lost.")
    if sprt and match.verdict:
        accepted, other = (
            (sprt.high, sprt.low) if match.verdict == "high" else (sprt.low, sprt.high)
        )
        lines.append(f"SPRT: the lead is {accepted:+g} Elo rather than {other:+g} (5% error).")
    elif sprt:
        lines.append("SPRT: undecided; allow more --games.")
    return "\n".join(lines)
