"""Say what `gonnect train` would do with these settings, and what it should buy. Train nothing."""

import json
from argparse import ArgumentParser

from gonnect.training import load_config
from gonnect.training.launch import check_plan
from gonnect.training.machine import Machine
from gonnect.training.outlook import Outlook
from gonnect.training.plan.cards import CARDS, machine_with
from gonnect.training.reporting.summary import plan_lines
from gonnect.training.settings.overrides import key_of
from gonnect.training.settings.resolving import plan_for
from gonnect.training.sizing import size_run


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("overrides", nargs="*", help="settings as for train, such as size=13")
    parser.add_argument("--card", type=str.lower, choices=CARDS, help="plan for this GPU instead")
    parser.add_argument("-cd", "--config-dir", metavar="DIR", help="as for train")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def main(argv: list[str]) -> None:
    parser = ArgumentParser(prog="gonnect plan", description=__doc__)
    add_arguments(parser)
    arguments = parser.parse_intermixed_args(argv)
    words = arguments.overrides
    if arguments.card:  # `device=cuda` may be named, though there is none here.
        words = [word for word in words if key_of(word) != "device"]
    preset = "gpu" if arguments.card else None
    request = load_config(*words, config_dir=arguments.config_dir, usual_preset=preset)
    card = machine_with(arguments.card, request["threads"]) if arguments.card else None
    plan, saved = plan_for(request, card)
    machine = card or Machine.here(plan.stage.device, plan.stage.threads, plan.stage.cluster.kind)
    check_plan(plan, None if card else machine)
    outlook = Outlook.of(plan, saved, machine)
    if arguments.json:
        print(json.dumps(outlook.figures()))
        return
    stage = outlook.plan.stage
    print(f"{stage.game} {stage.size} on {machine.name}, {machine.threads} thread(s).")
    if card:
        print("This is an estimate from the card's rated speed, good to a factor of about 1.5.")
    print(*plan_lines(outlook.plan, size_run(stage, machine)), *outlook.lines(), sep="\n")
