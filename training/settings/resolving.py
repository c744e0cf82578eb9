"""From a request to its plan: a new run's, or the stored one of a run that it resumes or forks."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from gonnect.errors import BadInput
from gonnect.files import home_expanded
from gonnect.files.yaml_files import flattened, is_within, nested
from gonnect.games import load_game
from gonnect.players.locate import BEST, recall_game
from gonnect.runs import Run

from ...models.abilities import TARGET, abilities_in
from ..data.sources import usual_board
from ..learning.symmetry import is_symmetric
from ..machine import Machine
from ..network.devices import is_available
from ..network.kinship import first_bot
from ..network.lineage import cost_of, features_of
from ..network.plugins import check_trusted
from ..plan.plan import Plan
from ..plan.request import GROWING, OPEN, SCHEDULE, Request
from ..plan.rule import label_of, make_plan
from ..plan.start import Start
from ..storage.saved import UNSAVED, Saved, read_settings, stored_request
from .composing import anchored

_FIXED = "game", "size", "preset", "features", "init", "fork", "optimizer._target_", "model"
_REPLANNING = "minutes", "samples", "teacher", "schedule.model"


def plan_for(request: Request, machine: Machine | None = None) -> tuple[Plan, Saved | None]:
    """The plan, by default for this machine, and the saved run that it goes on from."""
    path = _run_path(request)
    request = request.naming({"run_dir": path and str(path), "resume": None})
    is_named, run = "game" in request.named, Run(path) if path and Run(path).exists else None
    if run:
        recall_game(run.path, is_named=is_named)
    if run and not (run.checkpoints() or run.metrics.exists()) and stored_request(run)["fork"]:
        # The fork's copy was cut short, so it is made again. No file names code to run.
        told = {k: v for k, v in stored_request(run).named.items() if not k.endswith(TARGET)}
        request, run = request.naming({**told, **request.named}), None
    if run:
        saved = Saved.newest(run)
    elif request["fork"]:
        if request["init"]:
            raise BadInput("fork= and init= both give the first weights; leave one out")
        recall_game(home_expanded(request["fork"].removesuffix(BEST)), is_named=is_named)
        saved = Saved.named(request["fork"])
        if path and path.resolve().is_relative_to(saved.run.path.resolve()):
            raise BadInput(f"run_dir={path} lies inside the run that is forked; choose another")
    else:
        request = _on_the_datas_board(request) if request["data"] else request
        return _planned(*_first_weights(request), machine), None
    return _continued(saved, request, machine, is_fork=saved.run.path != path), saved


def like_a_run(config: Path, request: Request) -> Request:
    """With all the settings of a run's config.yaml in place of the defaults."""
    stored = read_settings(config)
    for group in "model", "optimizer":
        check_trusted(group, nested(stored).get(group, {}), nested(request.given)[group], config)
    ended = [SCHEDULE + key for key in request.named]
    stored = {key: value for key, value in stored.items() if key not in ended}
    local = {key: value for key, value in request.defaults.items() if is_within(key, UNSAVED)}
    return Request(request.named, stored | local)


def start_of(saved: Saved) -> Start:
    if not (checkpoint := saved.checkpoint):
        return Start()
    return Start({}, cost_of(checkpoint.bot)["work"], saved.counters, checkpoint.unfinished.size)


def _run_path(request: Request) -> Path | None:
    run_dir, resume = request["run_dir"] and home_expanded(request["run_dir"]), request["resume"]
    if resume is None:
        return run_dir or None
    run = Run.latest() if resume == "latest" else Run(home_expanded(resume))
    if not run.exists:
        way_out = f"; init={run.bot} starts one from its bot" if run.bot.is_file() else ""
        raise BadInput(f"resume={resume}, but there is no run in that folder{way_out}")
    if run_dir and run_dir.resolve() != run.path.resolve():
        raise BadInput("resume and run_dir name different folders; to branch a run, use fork=")
    return run.path


def _on_the_datas_board(request: Request) -> Request:
    game, size = map(request.named.get, ("game", "size"))
    found = usual_board(request["data"], game, size)
    is_usable = found and game in (None, found[0])
    return (
        request.assuming({"game": found[0], "size": found[1]}) if found and is_usable else request
    )


def _first_weights(request: Request) -> tuple[Request, Start]:
    """With `init=`, the network and its planes are the bot's, unless larger ones are named."""
    if not (name := request["init"]):
        return request, Start()
    bot = first_bot(name, load_game(request["game"], request["size"]))
    model = nested(request.given)["model"]
    check_trusted("model", bot.info.architecture, model, f"init={name}")
    told = {"features": features_of(bot), "learner.symmetry": is_symmetric(bot)}
    if abilities_in(model).grow and abilities_in(bot.info.architecture).grow:
        told |= flattened(bot.info.architecture, "model.")
        request = request.assuming(dict.fromkeys(told.keys() - {"model._target_"}, OPEN))
    if request["learner.symmetry"] and not told["learner.symmetry"]:
        raise BadInput("learner.symmetry=true, but the bot of init= was trained without it")
    told = {key: value for key, value in told.items() if request.named.get(key, OPEN) == OPEN}
    start = Start(told, cost_of(bot)["work"], learned=bot.info.sizes)
    return request.assuming({"features": OPEN}), start


def _machine_for(request: Request) -> Machine:
    return Machine.here(request["device"], request["threads"], request["cluster.kind"])


def _planned(request: Request, start: Start, machine: Machine | None) -> Plan:
    machine = machine or _machine_for(request)
    must_repeat = request["samples"] is not None
    machine = machine.measured(request["learner.precision"], must_repeat=must_repeat)
    return make_plan(request, machine, start)


def _continued(saved: Saved, asked: Request, machine: Machine | None, *, is_fork: bool) -> Plan:
    """A run keeps its settings, but for those that are named anew. So does a fork."""
    old, in_force = saved.plan.request, saved.plan.flat()
    local = {key: value for key, value in asked.all.items() if is_within(key, UNSAVED)}
    named = {**Request(anchored(saved.edits)).named, **asked.named, **local}
    if not is_available(named.get("device", in_force["device"])) and "device" not in asked.named:
        named["device"] = "auto"  # The run has moved to another machine.
    if is_fork:
        old = Request({}, old.all)
        named |= {"teacher": None} if named.get("data", OPEN) is None else {}
    news = _news(old, named, in_force)
    _check_changes(saved, asked, in_force, news, is_fork=is_fork)
    request = old.naming(named | news)
    settings = in_force | local | {key: value for key, value in news.items() if value != OPEN}
    settings = {key: value for key, value in settings.items() if not _has_ended(key, news)}
    machine = machine or _machine_for(request)
    is_new = any(is_within(key, _REPLANNING) or news[key] == OPEN for key in news.keys() & named)
    if not is_new and label_of(request, machine) == saved.plan.machine:
        return Plan.of(request, saved.plan.machine, settings)
    if not saved.checkpoint:
        return _planned(request, replace(_first_weights(request)[1], settings=settings), machine)
    # A schedule of the user's that has run its course is not begun again.
    settings = {key: [] for key in request.given if key.startswith(SCHEDULE)} | settings
    return _planned(request, replace(start_of(saved), settings=settings), machine)


def _news(old: Request, named: Mapping[str, Any], in_force: Mapping[str, Any]) -> dict[str, Any]:
    """What asks for a change. To repeat a request does not, but to name a value ends its steps."""
    differing = {key for key, value in named.items() if value != old.all.get(key, OPEN)}
    news = {}
    for key, value in named.items():
        setting, steps = key.removeprefix(SCHEDULE), SCHEDULE + key
        ends = steps not in named and steps in old.given and value != OPEN
        if key in differing or (key not in GROWING and ends) or setting in differing:
            news[key] = value
            if value != OPEN and steps not in named and steps in {*old.given, *in_force}:
                news[steps] = OPEN
    return news


def _has_ended(key: str, news: Mapping[str, Any]) -> bool:
    return key.startswith(SCHEDULE) and news.get(key) == OPEN


def _check_changes(
    saved: Saved,
    asked: Request,
    in_force: Mapping[str, Any],
    news: Mapping[str, Any],
    *,
    is_fork: bool,
) -> None:
    path, stage = saved.run.path, saved.plan.stage
    for group in "model", "optimizer":
        stored = nested({**in_force, **saved.edits})[group]
        check_trusted(group, stored, nested(asked.given)[group], path)
    if bool(news.get("data", stage.data)) != bool(stage.data) and not is_fork:
        how = "learns from data=" if stage.data else "learns by self-play"
        raise BadInput(f"{path} holds a run that {how}; to change that, use fork={path}")
    for key, after in news.items():
        before = in_force.get(key)
        if (
            is_within(key, _FIXED)
            and after not in (before, OPEN)
            and (key, is_fork) != ("fork", True)
        ):
            way_out = "a fork keeps it, so start with init=" if is_fork else "use another run_dir"
            if key in ("size", "preset") and not is_fork:
                way_out += f", with init={path} to keep its weights"
            elif key in GROWING and not (isinstance(after, int) and after < (before or 0)):
                way_out = f'to grow it, use "{SCHEDULE}{key}=[[0,{after}]]"'
            raise BadInput(
                f"{path} holds a run with {key}={before}, which cannot change to {after}; {way_out}"
            )
