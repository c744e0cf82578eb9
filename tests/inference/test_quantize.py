import numpy as np

from gonnect import VectorEnv, load_player
from gonnect.games import load_game
from gonnect.inference.cpu import CpuEvaluators
from gonnect.inference.quantize import MAX_POLICY_KL, quantize, round_keeping_sums


def test_a_trained_network_is_well_within_the_limit_in_int8():
    env = VectorEnv(128, 9, seed=0)
    for _ in range(20):
        env.step(env.random_moves())
    _, drift = quantize(load_player("builtin").file.model, env.observe("tolls"), env.legal_mask())
    assert drift.acceptable and drift.policy_kl < MAX_POLICY_KL / 2


def test_the_builtin_bot_is_accurate_enough_to_play_the_standard_board_in_int8():
    file, game, planes = load_player("builtin").file, load_game(), VectorEnv(1, 13).observe("tolls")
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
