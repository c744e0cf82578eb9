import signal

import pytest
from tiny import metrics, newest, tiny_config

from gonnect.training import events, train
from gonnect.training.selfplay.cluster.placement import Slot, rounds_ahead, slots
from gonnect.training.stage import ClusterConfig

CONFIG = ClusterConfig(kind="ray", address=None, learner_cpus=1, cpus_per_actor=8, max_staleness=0)


@pytest.mark.parametrize(
    ("home", "other", "expected"),
    [
        ({"CPU": 2}, {"CPU": 17}, [("home", 1, 0), *(("other", n, 0) for n in (5, 6, 6))]),
        ({"CPU": 16, "GPU": 2}, {}, [("home", 7, 1), ("home", 8, 1)]),
        ({"CPU": 16, "GPU": 1}, {"CPU": 16, "GPU": 1}, [("home", 15, 1), ("other", 16, 1)]),
        ({"CPU": 3, "GPU": 4}, {}, [("home", 1, 1), ("home", 1, 1)]),
        ({"CPU": 1, "GPU": 1}, {}, [("home", 1, 1)]),
        ({"CPU": 1}, {}, [("home", 1, 0)]),
        ({}, {}, []),
    ],
)
def test_actors_take_every_card_and_the_cores_that_the_learner_leaves(home, other, expected):
    found = slots({"home": home, "other": other}, "home", CONFIG)
    assert [(slot.node, slot.cpus, slot.gpus) for slot in found] == expected


@pytest.fixture
def cluster():
    pytest.importorskip("ray", reason="the cluster extra is not installed")
    from ray.cluster_utils import Cluster

    from gonnect.training.selfplay.cluster.connection import private_ray

    with private_ray():
        cluster = Cluster(initialize_head=True, head_node_args=NODE | {"num_cpus": 2})
        try:
            yield cluster
        finally:
            cluster.shutdown()


NODE = {"num_cpus": 1, "num_gpus": 0, "object_store_memory": 100 << 20, "include_dashboard": False}


@pytest.mark.slow
def test_a_run_on_two_nodes_loses_one_and_goes_on_and_takes_it_back(cluster, tmp_path):
    assert cluster.address.startswith("127.0.0.1:")
    node, notes, games_at = cluster.add_node(**NODE), [], []

    def script(event):
        """Wait for two actors, one, and two again, acting at each."""
        if isinstance(event, events.Noted):
            notes.append(event.text)
        if isinstance(event, events.Measured) and len(games_at) < 3:
            has_played_on = not games_at or event.counters.games > games_at[-1] + 200
            if event.scalars["cluster/actors"] == (2, 1, 2)[len(games_at)] and has_played_on:
                games_at.append(event.counters.games)
                actions = (
                    lambda: cluster.remove_node(node, allow_graceful=False),
                    lambda: cluster.add_node(**NODE),
                    lambda: signal.raise_signal(signal.SIGINT),
                )
                actions[len(games_at) - 1]()

    on_ray = "cluster=ray", f"cluster.address={cluster.address}", "samples=null", "minutes=4"
    config = tiny_config(tmp_path, *on_ray, "replay.reuse=0.5", "selfplay.round_batches=300")
    train(config, [script])
    assert len(games_at) == 3
    assert any("Going on without an actor" in note for note in notes)
    saved = newest(tmp_path)
    assert saved.state["learner"]["samples"] > 0.7 * 0.5 * saved.state["positions"]
    assert len(saved.unfinished.lengths) == 64
    assert 0 < max(line["cluster/staleness"] for line in metrics(tmp_path)) < 20_000
    assert "127.0.0.1" not in (tmp_path / "config.yaml").read_text()


def test_a_local_run_goes_on_under_a_ray_of_its_own_and_drops_stale_games(run):
    pytest.importorskip("ray", reason="the cluster extra is not installed")
    ended = train({"resume": run, "cluster": "ray", "cluster.max_staleness": 0, "samples": 2500})
    assert ended.counters.samples >= 2500
    last = metrics(run)[-1]
    assert (last["cluster/staleness"], last["cluster/dropped_rounds"] > 0) == (0, True)


def test_an_address_that_is_not_one_is_refused_and_writes_nothing(cli, tmp_path):
    pytest.importorskip("ray", reason="the cluster extra is not installed")
    status, _, err = cli(
        "train", "cluster=ray", "cluster.address=127.0.0.1:port", f"run_dir={tmp_path / 'r'}"
    )
    assert (status, "cannot join" in err, list(tmp_path.iterdir())) == (2, True, [])


def test_a_report_from_ray_leaves_print_as_it_is(monkeypatch):
    tqdm_ray = pytest.importorskip("ray.experimental.tqdm_ray")
    monkeypatch.setattr(tqdm_ray, "_manager", None)
    monkeypatch.setattr("builtins.print", before := print)
    tqdm_ray.instance()  # As before each report.
    assert print is before


def test_only_the_gpu_that_the_learner_slows_is_given_less_work():
    shared, free, away = Slot("home", 1, 4, 1), Slot("home", 0, 4, 1), Slot("away", 0, 4, 1)
    cores = Slot("cores", 0, 4, 0)
    waits = {free: 1, shared: 2, away: 3, cores: 4}
    assert rounds_ahead(waits, "home") == {free: 2, shared: 1, away: 2, cores: 2}
    assert rounds_ahead({shared: 2, cores: 4}, "home") == {shared: 2, cores: 2}
