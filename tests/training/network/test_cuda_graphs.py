"""torch's own `torch.cuda.graph`, over stand-ins for the streams and the driver."""

import copy
from collections import defaultdict
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
import torch

from gonnect.games import load_game
from gonnect.models.resnet import ResNet
from gonnect.training.learning.graphs import UpdateGraphs
from gonnect.training.network import cuda_graphs, torch_inference
from gonnect.training.network.plugins import build_network
from gonnect.training.network.torch_inference import SharedModel
from gonnect.training.replay.samples import Batch

CUDA = torch.device("cuda")


@pytest.fixture
def card(monkeypatch):
    card = SimpleNamespace(waits=[], pools=[], fails=False)

    class Stream:
        def __init__(self, device=None):
            pass

        def wait_stream(self, other):
            card.waits.append((self, other, cuda_graphs.LAUNCHING.locked()))

    class Graph:
        def capture_begin(self, pool, **_):
            card.pools.append(pool)

        def capture_end(self):
            if card.fails:
                raise RuntimeError("operation failed due to a previous error during capture")

    class OnStream:
        def __init__(self, stream):
            self._stream = stream

        def __enter__(self):
            self._before, card.current = card.current, self._stream

        def __exit__(self, *_):
            card.current = self._before

    stand_ins = {
        "Stream": Stream,
        "CUDAGraph": Graph,
        "stream": OnStream,
        "current_stream": lambda device=None: card.current,
        "device": nullcontext,
        "graph_pool_handle": object,
        "synchronize": lambda: None,
    }
    card.current, full = Stream(), torch.full
    for name, stand_in in stand_ins.items():
        monkeypatch.setattr(torch.cuda, name, stand_in)
    monkeypatch.setattr(torch._C, "_host_emptyCache", lambda: None, raising=False)
    monkeypatch.setattr(torch.cuda.graph, "default_capture_stream", None)
    monkeypatch.setattr(torch, "full", lambda *given, dtype, device: full(*given, dtype=dtype))
    monkeypatch.setattr(torch.backends.cudnn, "benchmark", False)
    monkeypatch.setattr(cuda_graphs, "_kept", [])
    monkeypatch.setattr(torch_inference, "_idle", defaultdict(list))
    monkeypatch.setattr(torch_inference, "_frozen", lambda network, *_: copy.deepcopy(network))
    monkeypatch.setattr(torch_inference, "_forward", lambda *_: (None, None))
    yield card
    cuda_graphs.workplace.cache_clear()


def test_after_a_failed_capture_the_learner_goes_on_from_its_own_stream(card):
    optimizer, own = torch.optim.SGD([torch.zeros(1, requires_grad=True)], 0.5), card.current
    graphs, card.fails = UpdateGraphs(optimizer, torch.device("cpu")), True
    batch = Batch(*(torch.zeros(1) for _ in Batch._fields))
    with pytest.warns(UserWarning, match="without a CUDA graph"):
        for _ in range(5):
            assert graphs.run(lambda batch: {"total": 1}, batch) == {"total": 1}
    assert (card.current, card.waits[-2][1], optimizer.param_groups[0]["lr"]) == (own, own, 0.5)


def test_new_weights_wait_for_the_learner_and_it_for_them_while_no_graph_is_recorded(card):
    SharedModel(ResNet(4), CUDA, torch.float16)
    shared = cuda_graphs.workplace(CUDA, "inference").stream
    assert card.waits == [(shared, card.current, True), (card.current, shared, True)]


class Users(torch.nn.Linear):
    def __init__(self, planes, extra_moves, slope):
        super().__init__(planes, 1)
        self.slope = slope


@pytest.mark.parametrize("fails", [False, True])
@pytest.mark.filterwarnings("ignore:Running without")
def test_a_users_network_records_each_board_once_and_all_in_one_pool(card, fails):
    card.fails = fails
    for size, slope in [(5, 1), (7, 1), (7, 2)] * 3:
        settings = {"_target_": f"{__name__}:Users", "slope": slope}
        model = SharedModel(build_network(settings, load_game(size=size), 4), CUDA, torch.float16)
        model.forward_for((8, 4, size, size))
        assert model._network.slope == slope
        del model
    assert (len(card.pools), len(set(card.pools)), len(cuda_graphs._kept)) == (3, 1, 3)
