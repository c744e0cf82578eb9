from contextlib import closing

import numpy as np
import onnxruntime
import pytest
import torch
from tiny import tiny_config

from gonnect.games import load_game
from gonnect.inference import backends, quantize
from gonnect.inference.calibration import Calibration
from gonnect.models.resnet import ResNet
from gonnect.training.learning.learner import Learner
from gonnect.training.network import devices
from gonnect.training.network.backends import backend_drift, selfplay_backends
from gonnect.training.network.export import Exporter, restore
from gonnect.training.network.torch_inference import DeviceEvaluator, SharedModel
from gonnect.training.replay.samples import empty_batch
from gonnect.training.selfplay.local import LocalSelfPlay
from gonnect.training.sizing import size_run

GAME, CPU = load_game(size=5), torch.device("cpu")
PLANES = len(GAME.planes)
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA GPU")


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
    config = tiny_config(path, f"selfplay.backend={backend}").selfplay
    return selfplay_backends(config, device, network, Exporter(network, GAME, PLANES))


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
    config = tiny_config(tmp_path, *settings, f"selfplay.cache={cache}")
    chooser, seed = inference(tmp_path, network, "f32"), np.random.SeedSequence(0)
    selfplay = LocalSelfPlay(game, config, size_run(config, CPU), chooser, seed, lambda: False)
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


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
def test_two_batches_in_flight_get_their_own_answers(device):
    network, planes = random_network(), Calibration.random(GAME, "all").planes
    model, shape = SharedModel(network, torch.device(device), torch.float32), planes[:8].shape
    evaluators = [
        model.evaluator(shape) if device == "cuda" else DeviceEvaluator(model, model.forward, shape)
        for _ in range(2)
    ]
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
    config = tiny_config(tmp_path, f"optimizer={optimizer}", "learner.precision=f32")
    device = torch.device("meta")
    learner = Learner(random_network(), config, device)
    learner.step(learner.upload(empty_batch(GAME, PLANES, 4)))
    moments = learner.optimizer.state_dict()["state"].values()
    assert {t.device for state in moments for t in state.values() if t.ndim} == {device}
    logits, _ = SharedModel(learner.average, device, torch.float16).forward(
        torch.zeros((4, PLANES, 5, 5), dtype=torch.uint8)
    )
    assert (logits.device, logits.dtype) == (device, torch.float32)


@needs_gpu
def test_captured_graphs_take_new_weights(tmp_path):
    old, new, calibration = (
        random_network(),
        random_network(seed=1),
        Calibration.random(GAME, "all"),
    )
    chooser = inference(tmp_path, old, "auto", torch.device("cuda"))
    assert backend_drift(chooser.load(old, calibration), old, calibration).acceptable
    assert backend_drift(chooser.load(new, calibration), new, calibration).acceptable


@needs_gpu
def test_the_gpu_preset_trains_resumes_on_a_cpu_and_plays_on_the_gpu(cli, tmp_path):
    brief = "size=5", "search.visits=16", "search.fast_visits=4", "replay.min_positions=500"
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


@pytest.mark.parametrize(
    ("cuda", "mps", "expected"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_auto_prefers_cuda_then_mps(monkeypatch, cuda, mps, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert devices.choose_device("auto").type == expected


@pytest.mark.parametrize(("major", "dtype"), [(7, torch.float16), (8, torch.bfloat16)])
def test_bf16_is_used_only_on_cards_that_have_it(monkeypatch, major, dtype):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: (major, 0))
    assert devices.compute_dtype(torch.device("cuda")) == dtype
