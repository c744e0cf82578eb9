import numpy as np
import onnx
import onnx.parser
import pytest

from gonnect import Board, VectorEnv, load_player
from gonnect.games import load_game
from gonnect.games.batch import observations
from gonnect.inference.cpu import CpuEvaluators
from gonnect.inference.quantize import MAX_POLICY_KL, quantize, round_keeping_sums


def test_a_trained_network_is_well_within_the_limit_in_int8():
    env = VectorEnv(128, 9, seed=0)
    for _ in range(20):
        env.step(env.random_moves())
    _, drift = quantize(load_player("builtin").file.model, env.observe("tolls"), env.legal_mask())
    assert drift.acceptable and drift.policy_kl < 0.01


@pytest.mark.parametrize("name", ["gonnect", "hex", "y", "havannah"])
def test_a_builtin_bot_is_accurate_enough_to_play_its_standard_board_in_int8(name):
    file, game = load_player(f"builtin:{name}").file, load_game(name)
    planes = observations(game, Board(game=name).state()[None], len(file.info.planes))
    answers = []
    for exact in False, True:
        evaluator = CpuEvaluators(file, exact=exact)(game, 1)
        evaluator.planes[:] = planes
        evaluator.submit(1)
        answers.append(evaluator.wait()[0])
    assert (answers[0] != answers[1]).any(), "it fell back to float32"


def test_rounding_keeps_each_kernels_sum_and_moves_no_weight_past_a_whole_number():
    weights = np.random.default_rng(0).uniform(-63, 63, (32, 40, 3, 3)).astype(np.float32)
    weights[:, :, 0, 0] = 63
    rounded = round_keeping_sums(weights)
    assert ((rounded == np.floor(weights)) | (rounded == np.ceil(weights))).all()
    assert np.abs((rounded - weights).sum((2, 3))).max() <= 0.501


def model_of(steps, **weights):
    """`steps` lead from the planes, as floats `x`, to `y`, which is flattened into the policy."""
    model = onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["": 17]>
        tiny (uint8[n, 8, 1, 1] planes) => (float[n, 8] policy, float[n] value) {{
            x = Cast<to = 1>(planes)
            {steps}
            policy = Flatten(y)
            value = ReduceMean<axes = [1], keepdims = 0>(policy)
        }}""")
    for name, matrix in weights.items():
        kernels = np.float32(matrix)[:, :, None, None]
        model.graph.initializer.append(onnx.numpy_helper.from_array(kernels, name))
    return model


def in_int8(model, rows):
    planes = np.uint8(rows)[:, :, None, None]
    return quantize(model, planes, np.ones((len(rows), 8), bool))[0](planes)[0]


def test_a_term_far_below_what_the_relu_lets_through_costs_the_sum_no_precision():
    gains = np.array([-100, *np.linspace(-1, 1, 7)])
    model = model_of("term = Conv(x, w)  sum = Add(term, x)  y = Relu(sum)", w=np.diag(gains))
    rows = np.random.default_rng(0).integers(256, size=(30, 8))
    rows[0] = 255
    assert np.abs(in_int8(model, rows) - rows * (1 + gains).clip(0)).max() <= 3


def test_a_term_that_something_else_reads_keeps_its_range():
    steps = "term = Conv(x, w)  sum = Add(term, x)  z = Relu(sum)  y = Sub(z, term)"
    answers = in_int8(model_of(steps, w=-10 * np.eye(8)), np.full((1, 8), 255))
    np.testing.assert_allclose(answers, 2550, rtol=0.01)


def test_large_inputs_side_by_side_do_not_saturate():
    answers = in_int8(model_of("y = Conv(x, w)", w=np.ones((8, 8))), np.full((1, 8), 255))
    np.testing.assert_allclose(answers, 8 * 255, rtol=0.01)


def test_where_no_sum_can_saturate_the_weights_have_all_eight_bits():
    weights = np.random.default_rng(0).integers(128, size=(8, 8))
    weights[:, 0] = 127
    rows = 255 * np.eye(8)
    answers = in_int8(model_of("y = Conv(x, w)", w=weights), rows)
    assert np.abs(answers - rows @ weights.T).max() <= 127 / 2 + 0.01  # Half a step of the output.


def test_the_check_sees_a_position_that_the_calibration_would_clip():
    env = VectorEnv(12, 5, seed=0)
    for _ in range(4):
        env.step(env.random_moves())
    faint = env.observe("tolls") // 16
    model, legal = load_player("builtin").file.model, env.legal_mask()
    drifts = []
    for row in range(3):  # One of the three is held out.
        planes = faint.copy()
        planes[row] = env.observe("tolls")[row]
        drifts.append(quantize(model, planes, legal)[1].policy_kl)
    assert max(drifts) > 10 * MAX_POLICY_KL
