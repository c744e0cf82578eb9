import threading
import warnings
from contextlib import closing

import numpy as np
import onnxruntime
import pytest
import torch
from tiny import sized, tiny_stage

from gonnect import BadInput
from gonnect.games import load_game
from gonnect.inference import backends, quantize
from gonnect.inference.calibration import Calibration
from gonnect.models.resnet import ResNet
from gonnect.search import FixedEvaluator
from gonnect.training.learning.learner import Learner
from gonnect.training.machine import Machine
from gonnect.training.network import devices
from gonnect.training.network.backends import TorchBackend, backend_drift, selfplay_backends
from gonnect.training.network.export import Exporter, restore
from gonnect.training.network.torch_inference import DeviceEvaluator, SharedModel
from gonnect.training.replay.samples import Batch, empty_batch
from gonnect.training.selfplay.local import LocalSelfPlay
from gonnect.training.sizing import size_run

GAME, CPU = load_game(size=5), torch.device("cpu")
PLANES = len(GAME.planes)


def random_network(seed=0, **shape):
    """With no weight at zero, so that every layer shows in the answers."""
    torch.manual_seed(seed)
    network = ResNet(
        PLANES, **{"blocks": 1, "channels": 16, "pool_every": 1, "head_channels": 8} | shape
    )
    with torch.no_grad():
        for weights in network.parameters():
            weights += 0.05 * torch.randn_like(weights)
    return network


def inference(path, network, backend, device=CPU):
    config = tiny_stage(f"selfplay.backend={backend}").selfplay
    return selfplay_backends(config, device, Exporter(network, GAME, PLANES))


@pytest.mark.parametrize(("batch", "size"), [(1, 3), (2, 7), (37, 19)])
def test_an_export_takes_any_batch_and_board_and_agrees_with_torch(batch, size):
    network = random_network()
    graph = Exporter(network, GAME, PLANES).graph(network)
    planes = np.random.default_rng(0).integers(1, 256, (batch, PLANES, size, size), np.uint8)
    session = onnxruntime.InferenceSession(graph.SerializeToString())
    policy, value = session.run(["policy", "value"], {"planes": planes})
    with torch.no_grad():
        expected = network(torch.from_numpy(planes) / 255)
    assert policy == pytest.approx(expected.policy.numpy(), abs=1e-4)
    assert value == pytest.approx(expected.value.tanh().numpy(), abs=1e-4)


def test_an_export_holds_every_tensor_and_no_path():
    network, other = random_network(), random_network(seed=1)
    graph = Exporter(network, GAME, PLANES).graph(network)
    restore(other, graph)
    torch.testing.assert_close(other.state_dict(), network.state_dict(), rtol=0, atol=0)
    assert b".py" not in graph.SerializeToString()


@pytest.mark.parametrize("name", ["int8", "bf16", "f32", "torch"])
def test_each_back_end_agrees_with_the_network_and_takes_new_weights(tmp_path, name):
    old, new, calibration = (
        random_network(),
        random_network(seed=1),
        Calibration.random(GAME, "all"),
    )
    chooser = inference(tmp_path, old, name)
    assert not backend_drift(chooser.load(old, calibration), new, calibration).acceptable
    assert backend_drift(chooser.load(new, calibration), new, calibration).acceptable


@pytest.mark.parametrize("cache", [True, False])
def test_a_round_of_self_play_has_no_answers_from_older_weights(tmp_path, cache):
    """On 3x3 every opening is soon in the cache."""
    game, network = load_game(size=3), random_network()
    settings = "size=3", "selfplay.backend=f32", "search.visits=2", "selfplay.random_start_share=0"
    config = tiny_stage(*settings, f"selfplay.cache={cache}")
    chooser, seed = inference(tmp_path, network, "f32"), np.random.SeedSequence(0)
    selfplay = LocalSelfPlay(game, config, sized(config), chooser, seed, lambda: False)
    with closing(selfplay):
        for bias in 4, -4:
            torch.nn.init.constant_(network.value.bias, bias)
            selfplay.publish(network, Calibration.random(game, "all"), 0)
            for _ in range(2):
                selfplay.start_round()
                games, _ = selfplay.finish_round()
            after_one_move = games.values[games.lengths.cumsum() - games.lengths][-10:]
            assert after_one_move == pytest.approx([-np.sign(bias)] * 10, abs=0.01)


def test_int8_covers_every_convolution(monkeypatch):
    network, graphs, session = random_network(), [], quantize.Session
    monkeypatch.setattr(quantize, "Session", lambda m, *a: graphs.append(m) or session(m, *a))
    quantize.quantize(
        Exporter(network, GAME, PLANES).graph(network), *Calibration.random(GAME, "all")
    )
    before, after = ([node.op_type for node in graph.graph.node] for graph in graphs)
    assert (after.count("Conv"), after.count("QLinearConv")) == (0, before.count("Conv"))


def test_an_inaccurate_back_end_gives_way_to_the_next(tmp_path, monkeypatch):
    network, calibration = random_network(), Calibration.random(GAME, "all")
    monkeypatch.setattr(backends, "_seconds", lambda backend, *_: backend.name != "int8")
    chooser = inference(tmp_path, network, "auto")
    assert chooser.load(network, calibration).name == "int8"
    monkeypatch.setattr(quantize, "MAX_POLICY_KL", 1e-12)
    assert chooser.load(network, calibration).name == "f32"


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_two_batches_in_flight_get_their_own_answers(device):
    network, planes = random_network(), Calibration.random(GAME, "all").planes
    model, shape = SharedModel(network, torch.device(device), torch.float32), planes[:8].shape
    evaluators = [DeviceEvaluator(model, shape) for _ in range(2)]
    for evaluator, own in zip(evaluators, (planes[:8], planes[8:16]), strict=True):
        evaluator.planes[:] = own
        evaluator.submit(8)
    with torch.no_grad():
        expected = network(torch.from_numpy(planes[:16]) / 255).policy.numpy()
    answers = np.concatenate([evaluator.wait()[0] for evaluator in evaluators])
    assert answers == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("optimizer", ["muon", "adamw", "sgd"])
def test_a_step_keeps_every_tensor_on_the_device_and_never_waits_for_it(tmp_path, optimizer):
    """Meta tensors refuse to mix devices, and to give their values."""
    config = tiny_stage(f"optimizer={optimizer}", "learner.precision=f32")
    device = torch.device("meta")
    learner = Learner(random_network(), config, device)
    learner.step(learner.upload(empty_batch(GAME, PLANES, 4)))
    moments = learner.optimizer.state_dict()["state"].values()
    assert {t.device for state in moments for t in state.values() if t.ndim} == {device}
    logits, _ = SharedModel(learner.average, device, torch.float16).forward(
        torch.zeros((4, PLANES, 5, 5), dtype=torch.uint8)
    )
    assert (logits.device, logits.dtype) == (device, torch.float32)


@pytest.mark.gpu
def test_captured_graphs_take_new_weights(tmp_path):
    old, new, calibration = (
        random_network(),
        random_network(seed=1),
        Calibration.random(GAME, "all"),
    )
    chooser = inference(tmp_path, old, "auto", torch.device("cuda"))
    assert backend_drift(chooser.load(old, calibration), old, calibration).acceptable
    assert backend_drift(chooser.load(new, calibration), new, calibration).acceptable


@pytest.mark.gpu
@pytest.mark.parametrize("shape", [{}, {"bottleneck": True}, {"channels": 12}])
def test_fused_layers_answer_as_plain_ones_do(shape):
    network, calibration = random_network(blocks=2, **shape), Calibration.random(GAME, "all")
    backend = TorchBackend("f16", torch.device("cuda"), torch.float16, graphs=True)
    assert backend.load(network, calibration)
    assert max(backend_drift(backend, network, calibration)) < 3e-3


@pytest.mark.gpu
def test_recorded_updates_move_the_weights_as_plain_ones_do(tmp_path):
    """On two boards in turn, and under a rate that changes at every step."""
    random, batches, moves = np.random.default_rng(0), [], []
    for size in [4, 5] * 8:
        batch = empty_batch(load_game(size=size), PLANES, 32)
        for column in batch:
            column[:] = random.integers(2, size=column.shape)
        batch.planes[:] *= 255
        batch.planes[:, 0] = batch.legal[:] = 255
        batches.append(batch)
    for graphs in "false", "true":
        settings = f"selfplay.cuda_graphs={graphs}", "learner.precision=f32"
        config = tiny_stage(*settings, "learner.symmetry=false")
        learner = Learner(random_network(), config, torch.device("cuda"))
        before = torch.cat([w.detach().flatten() for w in learner.network.parameters()])
        with warnings.catch_warnings(action="error"):
            for number, batch in enumerate(batches):
                learner.step(learner.upload(batch), number / len(batches))
        moves.append(torch.cat([w.flatten() for w in learner.network.parameters()]) - before)
        assert bool(learner._graphs) == (graphs == "true")
    assert (moves[1] - moves[0]).norm() < 0.02 * moves[0].norm()


@pytest.mark.gpu
def test_the_gpu_preset_trains_resumes_on_a_cpu_and_plays_on_the_gpu(cli, tmp_path):
    brief = "size=5", "schedule.model.blocks=[[0.5,4]]", "evaluation.final_games=8"
    assert cli("train", "device=cuda", f"run_dir={tmp_path}", "samples=5000", *brief)[0] == 0
    assert cli("match", f"{tmp_path}@8", "random", "--device", "cuda", "--games", 8)[0] == 0
    more = "samples=5200", "evaluation.final_games=0"
    assert cli("train", f"resume={tmp_path}", "device=cpu", *more)[0] == 0


def test_an_nvidia_card_beside_a_cpu_only_torch_is_warned_of(monkeypatch):
    listing = type("Done", (), {"stdout": b"GPU 0: NVIDIA GeForce RTX 4090"})
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.version, "cuda", None)
    monkeypatch.setattr(devices.shutil, "which", lambda name: None)
    assert devices.idle_gpu_warning() is None
    monkeypatch.setattr(devices.shutil, "which", lambda name: name)
    monkeypatch.setattr(devices.subprocess, "run", lambda *_, **__: listing)
    assert "CPU-only build" in devices.idle_gpu_warning()


@pytest.fixture
def card(monkeypatch):
    """torch finds one card, and an Apple GPU."""
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    devices.cuda_fault.cache_clear()
    yield
    devices.cuda_fault.cache_clear()


def test_auto_takes_a_card_that_runs_a_kernel(card, monkeypatch):
    monkeypatch.setattr(torch, "ones", lambda *_, **__: torch.zeros(1))
    assert (devices.choose_device("auto").type, devices.idle_gpu_warning()) == ("cuda", None)


def test_a_card_that_torch_has_no_kernels_for_is_passed_over_with_the_cause(card, monkeypatch):
    def ones(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available\nMore advice")

    monkeypatch.setattr(torch, "ones", ones)
    assert devices.choose_device("auto").type == "cpu"
    assert "no kernel image" in devices.idle_gpu_warning()
    with pytest.raises(BadInput, match="no kernel image is available\\)"):
        devices.choose_device("cuda")


def test_mps_is_called_from_one_thread(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    config = tiny_stage("threads=8", "learner.prefetch=true")
    sizing, threads = size_run(config, Machine.here("mps", 8)), set()

    class Noting(FixedEvaluator):
        name, load = "stand-in", lambda *_: True

        def evaluator(self, shape):
            return Noting(shape, 16)

        def submit(self, count):
            threads.add(threading.current_thread())

    choice, game = backends.BackendChoice([Noting((1,), 16)]), load_game(size=4)
    seed = np.random.SeedSequence(0)
    with closing(LocalSelfPlay(game, config, sizing, choice, seed, lambda: False)) as selfplay:
        selfplay.publish(None, Calibration.random(game, "all"), 0)
        selfplay.start_round()
        selfplay.finish_round()
    assert (threads, sizing.samplers) == ({threading.current_thread()}, 0)


def test_a_device_gets_a_batch_under_twice_the_size_that_is_needed():
    model, rows = SharedModel(random_network(), CPU, torch.float32), []
    forward, planes = model.forward, Calibration.random(GAME, "all").planes
    model.forward = lambda planes: rows.append(len(planes)) or forward(planes)
    evaluator = DeviceEvaluator(model, planes[:64].shape)
    evaluator.planes[:] = planes[:64]
    for count in 3, 9, 64, 32:
        evaluator.submit(count)
        expected = forward(torch.from_numpy(planes[:count]))[1].numpy()
        assert evaluator.wait()[1][:count] == pytest.approx(expected, abs=1e-5)
    assert rows == [8, 16, 64, 32]


def test_a_devices_models_are_used_again_but_never_by_two_at_once():
    device = torch.device("meta")
    network, wider = random_network().to(device), random_network(channels=32).to(device)
    first, second = (SharedModel(network, device, torch.float16) for _ in range(2))
    kept = first._network
    assert second._network is not kept
    del first
    assert SharedModel(wider, device, torch.float16)._network is not kept
    assert SharedModel(network, device, torch.float16)._network is kept


def test_half_precision_that_overflows_gives_way_to_float32():
    network, calibration = random_network(), Calibration.random(GAME, "all")
    halves = {"f16": torch.float16, "f32": torch.float32}
    choice = backends.BackendChoice([TorchBackend(n, CPU, d, False) for n, d in halves.items()])
    few = Calibration(*(part[:4] for part in calibration))
    half = choice.load(network, few)
    playing = half.evaluator(few.planes.shape)
    before = backends.ask(playing, few.planes)[0]
    network.stem.weight.data *= 1e5
    assert (half.name, choice.load(network, few).name) == ("f16", "f32")
    assert np.array_equal(backends.ask(playing, few.planes)[0], before)


def test_a_batch_on_a_cpu_ends_on_the_weights_that_it_began_with():
    old, new, planes = random_network(), random_network(1), Calibration.random(GAME, "all").planes
    model = SharedModel(old, CPU, torch.float32)
    evaluator = model.evaluator(planes[:4].shape)
    before = backends.ask(evaluator, planes[:4])[0]
    model._network.stem.register_forward_hook(lambda *_: model.load(new))
    assert np.array_equal(backends.ask(evaluator, planes[:4])[0], before)
    expected = new(torch.from_numpy(planes[:4]) / 255).policy.detach().numpy()
    assert backends.ask(evaluator, planes[:4])[0] == pytest.approx(expected, abs=1e-4)


def test_a_learner_whose_every_f16_step_is_skipped_goes_on_in_f32(tmp_path):
    network = random_network()
    network.stem.weight.data *= 1e7
    config = tiny_stage("learner.precision=f16", "learner.symmetry=false")
    learner = Learner(network, config, CPU)
    batch = learner.upload(Batch(*map(np.ones_like, empty_batch(GAME, PLANES, 1))))
    before = network.policy.weight.clone()
    for _ in range(17):
        assert not learner.leave_f16_if_stuck()
        learner.step(batch)
    assert torch.equal(network.policy.weight, before)
    assert learner.leave_f16_if_stuck()
    learner.step(batch)
    assert not torch.equal(network.policy.weight, before)


@pytest.mark.parametrize(("major", "dtype"), [(7, torch.float16), (8, torch.bfloat16)])
def test_bf16_is_used_only_on_cards_that_have_it(monkeypatch, major, dtype):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: (major, 0))
    assert devices.compute_dtype(torch.device("cuda")) == dtype
