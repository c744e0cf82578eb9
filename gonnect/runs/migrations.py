"""What earlier releases stored, in today's terms. No other module knows an earlier format.

Settings are by dotted keys. Nothing here changes a file: a run is stored anew when it goes on.
"""

import math
import re
from collections.abc import Collection, Mapping
from typing import Any

from gonnect.files.yaml_files import is_within
from gonnect.games.registry import is_ours, load_game, size_within

RUN_VERSION, CHECKPOINT_VERSION = 3, 3

Settings = dict[str, Any]

_BEFORE_THEY_EXISTED: Settings = {
    **dict.fromkeys(["fork", "data", "teacher", "selfplay.cache", "selfplay.openings"]),
    "curriculum_ratio": 1.0,
    **dict.fromkeys(["selfplay.games", "curriculum_games"]),
    "search.least_spread": 0.0,
    "replay.keep": "window",
    "rehearsal.sizes": [],
    "rehearsal.share": 0.15,
    "rehearsal.cycle_samples": 400_000,
    "learner.centring": False,
    "learner.symmetry": False,
    "learner.decay_share": 0.0,
    "learner.cuda_graphs": None,
}
"""The value of each newer setting under which an older run trains as it did."""
_GONE = ("selfplay.drill_share",)


def completed(stored: Mapping[str, Any]) -> Settings:
    """Of any version: not every run of version 3 has all of its settings."""
    return {**stored, "search.settled_share": stored.get("search.settled_share", 0.0)}


def run_settings(stored: Mapping[str, Any]) -> Settings:
    """Of a config.yaml of version 1 or 2, or the settings of a checkpoint."""
    gone = [*_GONE, *(f"schedule.{key}" for key in _GONE), "plan", "format_version"]
    settings = {key: value for key, value in stored.items() if not is_within(key, gone)}
    settings = _BEFORE_THEY_EXISTED | settings
    if settings.get("curriculum", []) is None:
        usual = {size_within(settings["game"], points) for points in (49, 81)}
        boards = sorted(size for size in usual if size < settings["size"])
        settings["curriculum"] = [] if settings["init"] else boards
    if settings.get("selfplay.random_start_share", 0) is None:
        area = load_game(settings["game"], settings["size"]).area
        settings["selfplay.random_start_share"] = round(min(max(14 / area, 0.3), 0.9), 3)
    return settings


def lost_settings(stored: Mapping[str, Any]) -> list[str]:
    """Those that a run used, and that are no more."""
    return [key for key in _GONE if stored.get(key) or stored.get(f"schedule.{key}")]


def run_plan(stored: Mapping[str, Any], open_mark: str) -> dict[str, Any]:
    """The plan.json of a run of version 1 or 2. Version 2 listed the plan's keys and the named."""
    settings, named = run_settings(stored), stored.get("plan.named") or []
    planned = [*(stored.get("plan.keys") or [])]
    if planned and "learner.symmetry" not in named:  # It left the list once it was chosen.
        planned.append("learner.symmetry")
    request = {key: open_mark if key in planned else value for key, value in settings.items()}
    return {
        "named": {key: value for key, value in request.items() if is_within(key, named)},
        "defaults": {key: value for key, value in request.items() if not is_within(key, named)},
        "machine": stored.get("plan.machine") or "",
        "settings": settings,
    }


def with_steps_due(settings: Settings, taken: Collection[str], spent: float) -> Settings:
    """A step is now taken if its moment has passed. Version 2 named those that it had taken, and
    a longer budget could put their shares ahead again."""
    settings = dict(settings)
    for name, steps in settings.items():
        if name.startswith("schedule."):
            key, redated = name.removeprefix("schedule."), {}
            for moment, value in steps:
                was_taken = f"{key}={value} at {100 * moment:g}%" in taken
                redated[min(moment, math.floor(1000 * spent) / 1000) if was_taken else moment] = (
                    value
                )
            settings[name] = [[moment, value] for moment, value in redated.items()]
    return settings


def checkpoint_state(state: dict[str, Any], work: float) -> dict[str, Any]:
    """Of any version. `work` is what the checkpoint's bot has cost."""
    if state["format_version"] < 2:  # It had no schedule, no shared weights and no count of work.
        state |= {"steps_taken": [], "is_symmetric": False}
        state["learner"] |= {"work": work, "warming_since": 0}
    if state["format_version"] < 3:  # It did not record the settings in force.
        state["settings"] = None
    else:
        state |= {"steps_taken": [], "settings": completed(state["settings"])}
    return state


def rated_match(entry: dict[str, Any]) -> dict[str, Any]:
    """A line of results. Version 1 named no openings, search or rules: ours are the same still."""
    if entry["format_version"] != 1:
        return entry

    def player(identity: str) -> str:
        if re.match(r"[0-9a-f]{16}@", identity):
            return f"{identity},search=1"
        return identity if re.match(r"random$|uct@|rave@|gtp:", identity) else f"object:{identity}"

    rules = {} if is_ours(str(entry.get("game"))) else {"rules": None}
    openings = {"openings": "own" if entry.get("swap") else "random"}
    return entry | rules | openings | {side: player(entry[side]) for side in "ab"}
