from gonnect import VectorEnv, load_player
from gonnect.players.quantize import MAX_POLICY_KL, quantize


def test_a_trained_network_is_well_within_the_limit_in_int8():
    env = VectorEnv(128, 9, seed=0)
    for _ in range(20):
        env.step(env.random_moves())
    _, drift = quantize(load_player("builtin").file.model, env.observe(), env.legal_mask())
    assert drift.acceptable and drift.policy_kl < MAX_POLICY_KL / 2
