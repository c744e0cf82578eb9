"""Rate a run's checkpoints, several runs, or any players, on one Elo scale."""

from __future__ import annotations

import json
import math
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gonnect.cli import options
from gonnect.cli.display import note, progress

if TYPE_CHECKING:
    from gonnect.evaluation.matches.match import MatchGame
    from gonnect.evaluation.rating.entrants import Entrant
    from gonnect.evaluation.rating.ratings import Ratings
    from gonnect.evaluation.rating.recipes import Recipe
    from gonnect.evaluation.rating.standings import Standings

BASELINE = "rave@100"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("entrants", nargs="+", metavar="RUN_OR_PLAYER", help="a run, RUN@N, a sweep or a player")
    add("--plot", type=Path, metavar="FILE", help="draw Elo against cost, with a CSV beside")
    add("--csv", type=Path, metavar="FILE", help="write the table")
    add("--group-by", metavar="KEY", help="compare the runs by this setting, such as optimizer.lr")
    add(
        "--x",
        choices=("minutes", "samples", "games"),
        help="what runs are plotted and compared by (default: the budget that they share)",
    )
    add("--baseline", default=BASELINE, help="the player at 0 Elo (default: %(default)s)")
    add(
        "--precision",
        type=options.whole_number(5, 1000),
        default=60,
        metavar="ELO",
        help="play until each 95%% interval is within this (default: %(default)s)",
    )
    add(
        "--games",
        type=options.whole_number(4, 1_000_000),
        default=2000,
        help="but let no player play more games than this (default: %(default)s)",
    )
    add(
        "--openings",
        type=str.lower,
        choices=("even", "random"),
        help="how games begin, without --swap (default: even)",
    )
    add("--results", type=Path, metavar="FILE", help="where results are kept (default: the cache)")
    options.add_board(parser, swap=False)
    options.add_running(parser, json=True)


def run(arguments: Namespace) -> None:
    from gonnect.evaluation.rating import curves, files, recipes
    from gonnect.outputs import check_output

    options.check_plot(arguments.plot)
    if arguments.plot:
        numbers = curves.table_beside(arguments.plot, arguments.csv, arguments.results)
        check_output(numbers, curves.CURVES, arguments.csv, arguments.results)
    if arguments.csv:
        check_output(arguments.csv, files.TABLE, arguments.results, arguments.plot)
    entrants = _entrants(arguments)
    runs = list(dict.fromkeys(entrant.run for entrant in entrants if entrant.run))
    groups = recipes.group_runs(runs, arguments.group_by) if arguments.group_by else None
    standings, counts = _rate(entrants, arguments)
    unit = arguments.x or recipes.shared_unit(standings)
    compared = recipes.compare(standings, groups, unit) if groups else []
    files.write_into_runs(standings, note)  # Files first: the report's reader may leave early.
    if arguments.csv:
        files.write_csv(standings, arguments.csv)
    if arguments.plot:
        from gonnect.evaluation.pictures.ratings import rating_figure
        from gonnect.evaluation.pictures.saving import save_figure

        drawn = groups or curves.seeds_together(runs)
        save_figure(rating_figure(standings, drawn, unit), arguments.plot)
        curves.write_curves(standings, drawn, unit, numbers)
        note(f"Wrote {arguments.plot}, and its numbers to {numbers}.")
    if arguments.json:
        print(json.dumps(_figures(standings, compared) | {"x": unit} | counts))
    else:
        print(_report(standings, compared, unit, counts["forfeits"]))


def _entrants(arguments: Namespace) -> list[Entrant]:
    from gonnect.evaluation.rating.entrants import Entrant, distinct, entrants_of

    entrants = [Entrant(options.player(arguments.baseline, arguments))]
    for spec in arguments.entrants:
        entrants += entrants_of(spec, lambda own: options.player(own, arguments))
    return distinct(entrants)


def _rate(entrants: list[Entrant], arguments: Namespace) -> tuple[Standings, dict[str, int]]:
    """Also returns the counts of `new_games`, and of the `forfeits` among them."""
    from gonnect.evaluation.matches.pairings import KINDS, kind_of
    from gonnect.evaluation.rating.standings import rate

    # Under a curriculum, only a run's last checkpoints know its board.
    game = options.game(arguments, [entrant.player for entrant in reversed(entrants)])
    played, forfeits, noted = 0, 0, time.monotonic()
    openings = arguments.openings or ""
    note(f"Rating {len(entrants)} players at {game}, {KINDS[kind_of(openings, arguments.swap)]}.")
    with progress("games", None) as advance:

        def on_game(ended: MatchGame) -> None:
            nonlocal played, forfeits
            played += 1
            advance(1)
            if ended.forfeit:
                forfeits += 1
                note(f"A game is forfeited by {ended.forfeit}")

        def on_ratings(ratings: Ratings) -> None:
            nonlocal noted
            if time.monotonic() - noted > 20:
                note(
                    f"The widest interval is {_widest(ratings)}; the aim is ±{arguments.precision}."
                )
                noted = time.monotonic()

        standings = rate(
            entrants,
            game,
            reach=arguments.precision,
            games_each=arguments.games,
            swap=arguments.swap,
            openings=openings,
            seed=arguments.seed,
            results_file=arguments.results,
            on_game=on_game,
            on_ratings=on_ratings,
            warn=note,
        )
    note(f"Played {played} new games; {standings.games()} count in all.")
    if standings.ratings.widest_reach > arguments.precision:
        note(
            f"The widest interval is still {_widest(standings.ratings)}. Allow more --games; or, "
            "across a wide gap in strength, add players in between or choose a nearer --baseline."
        )
    return standings, {"new_games": played, "forfeits": forfeits}


def _widest(ratings: Ratings) -> str:
    reach = max(ratings.elo(player).reach for player in range(len(ratings.logits)))
    return "open" if math.isinf(reach) else f"±{reach:.0f} Elo"


def _figures(standings: Standings, compared: list[Recipe]) -> dict[str, Any]:
    from gonnect.evaluation.rating.files import row

    return {
        "baseline": standings.entrants[0].name,
        "best": standings.ranked(standings.entrants)[0].name,
        "best_of_runs": {
            str(run): standings.ranked(e)[0].name for run, e in standings.runs.items()
        },
        "openings": standings.openings,
        "games": standings.games(),
        "players": [row(standings, entrant) for entrant in standings.entrants],
        "groups": [
            {"label": recipe.label, "run_elos": recipe.run_elos}
            | recipe.cost
            | recipe.elo.figures()
            for recipe in compared
        ],
    }


def _report(standings: Standings, compared: list[Recipe], unit: str, forfeits: int) -> str:
    width = max(len(entrant.name) for entrant in standings.entrants)
    lines = [f"{'player':<{width}}  minutes    Elo  {'95%':^14}  games  best?"]
    lines[0] += "  in run" * bool(standings.runs)
    for entrant in standings.entrants:
        elo = standings.elo(entrant)
        minutes = "" if entrant.minutes is None else f"{entrant.minutes:.1f}"
        is_gone = entrant.checkpoint in standings.gone
        chance = "gone" if is_gone else f"{standings.chance_of_best(entrant):.0%}"
        lines.append(
            f"{entrant.name:<{width}}  {minutes:>7}  {elo.elo:+5.0f}  {elo.span:^14}  "
            f"{standings.games(entrant):>5}  {chance:>5}"
        )
        if (in_run := standings.chance_of_best_in_run(entrant)) is not None:
            lines[-1] += f"  {in_run:>6.0%}"
    best, second = standings.ranked(standings.entrants)[:2]
    lines.append(f"\nThe best is {best.name}.")
    lines.append(f"It leads {second.name} by {standings.elo(best, second)}.")
    for run, own in standings.runs.items():
        if best not in own:
            lines.append(f"The best of {run} is {standings.ranked(own)[0].name}.")
    if forfeits:
        lines.append(f"{forfeits} games were forfeited. They count as lost here, and are not kept.")
    if compared:
        digits = 1 if unit == "minutes" else 0
        lines.append(f"\nAfter {compared[0].cost[unit]:,.{digits}f} {unit}:")
    for recipe in compared:
        runs = ", ".join(f"{elo:+.0f}" for elo in recipe.run_elos)
        lines.append(f"  {recipe.label}: {recipe.elo}; its runs: {runs}")
    return "\n".join(lines)
