from types import SimpleNamespace

from gonnect.training.learning import threads


def test_the_learner_leaves_threads_that_slow_it_and_takes_them_back_later(monkeypatch):
    now, choice = [0.0], threads.ThreadChoice(cores=4)
    monkeypatch.setattr(threads, "time", SimpleNamespace(perf_counter=lambda: now[0]))
    monkeypatch.setattr(threads, "use_threads", lambda count: None)

    def mean_step(seconds):
        started = now[0]
        for _ in range(5000):
            with choice.step(16) as count:
                now[0] += seconds[count]
        return (now[0] - started) / 5000

    idle, busy = {4: 0.01, 2: 0.018, 1: 0.03}, {4: 0.3, 2: 0.02, 1: 0.03}
    assert mean_step(idle) < 0.011
    assert mean_step(busy) < 0.022
    assert mean_step(idle) < 0.014
