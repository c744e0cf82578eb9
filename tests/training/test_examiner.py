import threading

import torch
from tiny import newest, tiny_stage

from gonnect.games import load_game
from gonnect.training.examiner import Examiner

GAME, CPU = load_game(size=4), torch.device("cpu")


def test_elo_is_chained_through_an_anchor_that_survives_a_resume(finished_run, tmp_path):
    config = tiny_stage("evaluation.time_share=0.05", "evaluation.baseline=random")
    examiner, bot = Examiner(config, CPU, 1), newest(finished_run).bot
    first = examiner.examine("a", bot, GAME, 1e6, threading.Event())
    assert (first["strength/elo"] > 0) == (first["strength/baseline_score"] > 0.5)
    resumed = Examiner(config, CPU, 1)
    resumed.load_state_dict(examiner.state_dict() | {"elo": 5000}, bot)
    assert 4700 < resumed.examine("b", bot, GAME, 1e6, threading.Event())["strength/elo"] < 5300


def test_an_exam_gives_up_when_its_share_of_the_run_is_spent(finished_run, tmp_path):
    examiner = Examiner(tiny_stage("evaluation.time_share=0.05"), CPU, 1)
    assert examiner.is_affordable(100)
    assert not examiner.is_affordable(1)
    assert examiner.examine("a", newest(finished_run).bot, GAME, 0, threading.Event()) == {}
