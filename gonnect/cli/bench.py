"""Measure each part of training on this machine, and say which is the limit."""

import json
from argparse import ArgumentParser

from gonnect.cli.display import announce_compiling, note
from gonnect.cli.options import positive_number
from gonnect.errors import Failure

_LABELS = {
    "env_steps_per_s": "environment steps",
    "search_sims_per_s": "simulations with no network",
    "feed_sims_per_s": "self-play simulations with no network",
    "net_evals_per_s": "network evaluations",
    "selfplay_sims_per_s": "self-play simulations",
    "train_samples_per_s": "training samples",
}
_SETTINGS = ("size", "game", "seed", "device")
_TURNS = 3


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("overrides", nargs="*", help="settings as for train, such as size=13")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--seconds", type=positive_number, help="for each rate (CPU 3, GPU 12)")
    for name in _SETTINGS:
        parser.add_argument(f"--{name}", help=f"the same as {name}=")


def main(argv: list[str]) -> None:
    parser = ArgumentParser(prog="gonnect bench", description=__doc__)
    add_arguments(parser)
    arguments = parser.parse_intermixed_args(argv)
    named = (f"{n}={value}" for n in _SETTINGS if (value := getattr(arguments, n)) is not None)
    _run([*arguments.overrides, *named], arguments.seconds, arguments.json)


def _run(overrides: list[str], seconds: float | None, as_json: bool) -> None:
    from gonnect.training import load_config
    from gonnect.training.benchmark import Bench, advice, medians
    from gonnect.training.network.devices import describe, idle_gpu_warning

    announce_compiling()
    config = (bench := Bench(load_config(*overrides))).config
    if config.device == "auto" and (warning := idle_gpu_warning()):
        note(warning)
    note(
        f"Measuring {bench.game} on {describe(bench.device)}, "
        f"{bench.sizing.actors} thread(s), with the network in {bench.backend.name}."
    )
    seconds = seconds or (3 if bench.device.type == "cpu" else 12)
    rates = medians(bench.jobs(), seconds / _TURNS, _TURNS)
    drift = bench.drift()  # Only now have the weights learned something to disagree on.
    if not drift.acceptable:
        raise Failure(f"the network in {bench.backend.name} disagrees with float32: {drift}")
    limit, remedy = advice(rates, config, bench.device)
    if as_json:
        setup = {"threads": bench.sizing.actors, "game": config.game, "size": config.size}
        setup |= {"device": describe(bench.device), "backend": bench.backend.name}
        print(json.dumps(setup | rates | drift._asdict() | {"limit": limit}))
        return
    for key, label in _LABELS.items():
        print(f"{rates[key]:>12,.0f} {label} a second")
    print(f"The network agrees with float32: KL {drift.policy_kl:.1e}.")
    print(f"The limit is the {limit}: {remedy}.")
