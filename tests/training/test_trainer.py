import signal

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tiny import (
    LEARNING,
    contents,
    metrics,
    new_state,
    newest,
    restored,
    stage_of,
    tiny_config,
    tiny_stage,
)

import gonnect
from gonnect.evaluation.matches.match import play_match
from gonnect.games import load_game
from gonnect.runs import Run
from gonnect.training import events, load_config, train
from gonnect.training.selfplay.local import LocalSelfPlay
from gonnect.training.storage.saved import write_plan
from gonnect.training.storage.shards import read_shard
from gonnect.training.storage.writer import RunWriter
from gonnect.training.trainer import Trainer


@pytest.mark.parametrize("search", ["puct", "gumbel"])
def test_a_few_seconds_of_training_improve_play(tmp_path, search):
    train(
        tiny_config(tmp_path, f"search={search}", "size=5", "checkpoint.max_seconds=600", *LEARNING)
    )
    first, last = (gonnect.load_player(f"{Run(tmp_path).checkpoints()[i]}@1") for i in (0, -1))
    assert play_match(last, first, load_game(size=5), 300, seed=1).elo.low > 150


def test_a_run_holds_what_the_manual_says(finished_run):
    names = {path.name for path in finished_run.iterdir()} - {".lock"}
    assert names == {
        "config.yaml",
        "plan.json",
        "checkpoints",
        "replay",
        "tensorboard",
        "metrics.jsonl",
        "bot.onnx",
    }
    assert (finished_run / "bot.onnx").read_bytes() == newest(finished_run).bot.to_bytes()


def test_metrics_reach_the_file_and_tensorboard(finished_run):
    lines = metrics(finished_run)
    assert all(line.keys() >= {"seconds", "games", "samples", "steps"} for line in lines)
    assert (lines[-1]["samples"], lines[-1]["steps"]) == (640, 20)
    assert lines[-1]["speed/int8"] == 1
    board = EventAccumulator(str(finished_run / "tensorboard")).Reload()
    wanted = {
        *("loss/policy", "loss/value", "unseen/policy_entropy", "unseen/value_accuracy"),
        *("games/length", "games/ended_by_connection", "games/black_win_rate"),
        *("speed/simulations_per_s", "time/search", "time/network", "time/learner"),
    }
    assert wanted <= set(board.Tags()["scalars"]) & set().union(*lines)
    assert set(board.Tags()["images"]) > {"opening_policy", "sample_game"}
    assert min(board.Tags()["scalars"]).startswith("0 main/")
    assert board.PluginTagToContent("hparams")


def test_the_learner_uses_each_position_as_often_as_asked(finished_run):
    state = newest(finished_run).state
    reuse = stage_of(f"resume={finished_run}").replay.reuse
    assert state["learner"]["samples"] + state["owed"] == pytest.approx(reuse * state["positions"])


def test_the_same_seed_gives_the_same_bot(finished_run, tmp_path):
    for seed in 1, 2:
        train(tiny_config(tmp_path / str(seed), f"seed={seed}"))
    checksums = [newest(run).bot.checksum for run in (finished_run, tmp_path / "1", tmp_path / "2")]
    assert checksums[0] == checksums[1] != checksums[2]


def test_a_stop_loses_nothing(tmp_path):
    before, writer = new_state(tiny_config(tmp_path)), RunWriter(Run(tmp_path), pytest.fail)
    with writer.locked():
        write_plan(writer.run, before.plan)
        trainer = Trainer(before, writer, lambda event: None)
        trainer.run()
        trainer.close()
    after = restored(tmp_path)
    for part in "network", "average":
        own = (getattr(state.learner, part).state_dict() for state in (before, after))
        torch.testing.assert_close(*own, rtol=0, atol=0)
    moments = [state.learner.optimizer.state_dict()["state"] for state in (before, after)]
    assert moments[0]
    torch.testing.assert_close(*moments, rtol=0, atol=0)
    assert (after.games, after.source.replay.owed) == (before.games, before.source.replay.owed)
    assert after.learner.work == before.learner.work > 0
    np.testing.assert_equal(*(state.source.draw() for state in (before, after)))
    assert len(after.source.unfinished[4].moves) > 0


def test_unfinished_games_go_on_after_a_resume(run):
    unfinished = newest(run).unfinished

    def stop(event):
        if isinstance(event, events.Started):
            signal.raise_signal(signal.SIGINT)

    ended = train(load_config(f"resume={run}", "samples=2000"), [stop])
    assert not ended.is_finished
    np.testing.assert_equal(newest(run).unfinished, unfinished)


def test_a_moved_run_goes_on_under_its_saved_settings(run):
    before, notes = metrics(run), []
    ended = train(load_config(f"run_dir={run}", "samples=960"), [notes.append])
    assert (ended.counters.samples, ended.config.model["channels"]) == (960, 16)
    assert events.Noted("Changed samples from 640 to 960.") in notes
    after = metrics(run)
    assert after[: len(before)] == before
    for key in "seconds", "games", "samples":
        assert [line[key] for line in after] == sorted(line[key] for line in after)


def test_a_finished_run_ends_at_once(run):
    before = contents(run)
    assert train({"resume": run}).is_finished
    assert contents(run) == before


def test_a_run_from_a_gpu_goes_on_without_one(run, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    saved = run / "config.yaml"
    saved.write_text(saved.read_text().replace("device: cpu", "device: cuda"))
    assert train({"resume": run, "samples": 700}).config.device == "auto"


def test_init_takes_the_whole_network_and_counts_its_compute(run):
    config = load_config(f"init={run / 'bot.onnx'}", "size=5", "samples=64")
    state = new_state(config)
    expected = restored(run).learner.average.state_dict()
    torch.testing.assert_close(state.learner.network.cpu().state_dict(), expected, rtol=0, atol=0)
    assert (state.counters.samples, state.bot().info.compute["samples"]) == (0, 640)


def test_init_grows_a_bot_into_a_larger_network_that_plays_the_same(run, tmp_path):
    settings = f"init={run}", "model.blocks=2", "model.channels=32", "size=5", "device=cpu"
    grown = new_state(load_config(*settings)).learner.average
    planes = torch.rand(3, grown.stem.in_channels, 5, 5)
    assert (len(grown.blocks), grown.stem.out_channels) == (2, 32)
    torch.testing.assert_close(grown(planes), restored(run).learner.average(planes))


def test_init_gives_a_bot_more_planes_and_it_plays_the_same(tmp_path):
    train(tiny_config(tmp_path / "a", "features=tactics"))
    config = load_config(f"init={tmp_path / 'a'}", "features=tolls", "device=cpu")
    grown = new_state(config).learner.average
    planes = torch.rand(3, 40, 5, 5)
    expected = restored(tmp_path / "a").learner.average(planes[:, :16])
    torch.testing.assert_close(grown(planes), expected)


def test_a_curriculum_moves_from_board_to_board(tmp_path):
    train(
        tiny_config(
            tmp_path,
            "size=5",
            "curriculum=[3,4]",
            "curriculum_samples=1500",
            "curriculum_share=1",
            "selfplay.games=8",
            "samples=5000",
        )
    )
    assert newest(tmp_path).bot.info.sizes == [3, 4, 5]


def test_no_game_is_dropped_when_the_board_changes(tmp_path, monkeypatch):
    left, close = {}, LocalSelfPlay.close

    def count_and_close(self):
        left[self.game.size] = len(self.unfinished().lengths)
        close(self)

    monkeypatch.setattr(LocalSelfPlay, "close", count_and_close)
    train(tiny_config(tmp_path, "curriculum=[3]", "samples=3000"))
    assert left == {3: 0, 4: 32}


REHEARSAL = "size=5", "rehearsal.sizes=[3,4]", "rehearsal.share=0.5", "rehearsal.cycle_samples=6000"


def test_a_rehearsal_takes_its_share_of_each_cycle_on_boards_below_the_one_reached(tmp_path):
    rehearsal = tiny_stage(*REHEARSAL).rehearsal
    midpoints = range(750, 12_000, 1500)
    assert [rehearsal.size_at(samples, 5) for samples in midpoints] == [5, 5, 4, 3] * 2
    assert [rehearsal.size_at(samples, 4) for samples in midpoints] == [4, 4, 3, 3] * 2
    assert [rehearsal.size_at(samples, 3) for samples in midpoints] == [3] * 8


def test_a_run_stopped_in_a_rehearsal_keeps_its_own_board_and_its_games_there(tmp_path):
    train(tiny_config(tmp_path, *REHEARSAL, "samples=5900"))
    saved = newest(tmp_path)
    assert saved.bot.info.sizes == [4, 3, 5]
    assert saved.unfinished.size == 5
    assert saved.unfinished.positions > 0
    assert "games/length" not in metrics(tmp_path)[-1]

    train(load_config(f"resume={tmp_path}", "samples=8000"))
    shard = read_shard(max((tmp_path / "replay").iterdir()), "gonnect")
    assert (shard.size, restored(tmp_path).source.board.size) == (5, 5)


def test_a_short_run_ends_on_its_own_board_and_stays_there_when_extended(tmp_path):
    train(tiny_config(tmp_path, "size=5", "curriculum=[3]", "samples=4000"))
    assert read_shard(max((tmp_path / "replay").iterdir()), "gonnect").size == 5
    assert restored(tmp_path, "samples=1000000").source.board.size == 5


@pytest.mark.parametrize(
    ("settings", "first"),
    [
        ("size=13", 7),
        ("size=7", 5),
        ("size=5", 5),
        ("size=13 init=builtin", 13),
        ("preset=gpu", 7),
    ],
)
def test_a_cpu_starts_on_a_small_board_unless_it_has_a_start(settings, first):
    assert stage_of("device=cpu", *settings.split()).size_at(0, 0) == first


def test_a_gpus_lanes_and_prefetching_train_on_a_cpu(tmp_path):
    like_a_gpu = "selfplay.backend=torch", "selfplay.batches_in_flight=2", "learner.prefetch=true"
    ended = train(tiny_config(tmp_path, *like_a_gpu, "threads=2", "evaluation.final_games=4"))
    assert (ended.counters.samples, len(ended.final_match.games)) == (640, 4)
    assert metrics(tmp_path)[-1]["strength/final_score"] == ended.final_match.score


def test_the_textbook_preset_trains(tmp_path):
    ended = train(tiny_config(tmp_path, "preset=textbook", "selfplay.backend=f32"))
    assert (ended.counters.samples, len(newest(tmp_path).bot.info.planes)) == (640, 4)


def test_old_checkpoints_are_thinned_but_never_the_best(run):
    best = Run(run).checkpoints()[1]
    (run / "ratings.json").write_text(f'{{"format_version": 1, "best": "{best.name}"}}')
    train({"resume": run, "samples": 6000, "checkpoint.keep": 4, "replay.max_positions": 200})
    assert (len(Run(run).checkpoints()), best.exists()) == (4, True)
    assert len(list((run / "replay").iterdir())) <= 4
