import pytest
from evaluation.perfect import Perfect, record_of

from gonnect.evaluation.analysis.review import annotate, find_mistakes, review_game
from gonnect.evaluation.pictures.reviews import review_figure
from gonnect.evaluation.pictures.saving import as_pixels
from gonnect.games import Board
from gonnect.players import Analysis
from gonnect.players.player import Candidate
from gonnect.records import parse_record, to_sgf


def game(moves, first_turn="black"):
    board = Board.from_stones(7, turn=first_turn)
    board.swap = "swap" in moves
    for move in moves:
        board.play(move)
    return board


def test_a_mistake_is_charged_to_the_player_whose_chances_fall():
    values, moves = [0, -0.25, 0.25, 0.9, 0.1, -0.6], ["A1", "A2", "A3", "A4", "A5"]
    found = find_mistakes(values, game(moves))
    assert [(m.number, m.verdict) for m in found] == [
        (1, "doubtful"),
        (2, "mistake"),
        (5, "blunder"),
    ]
    assert found[-1].loss == pytest.approx(0.35)
    assert [m.number for m in find_mistakes(values, game(moves, "white"))] == [3, 4]


def test_positions_without_a_value_are_not_judged():
    assert find_mistakes([1, None, -1], game(["A1", "A2"])) == []


def test_swapping_into_the_worse_seat_is_a_mistake_and_white_moves_next():
    swapped = game(["A1", "swap", "B2"])
    assert [m.number for m in find_mistakes([0.8, -0.5, -0.5, 0.5], swapped)] == [2, 3]
    assert find_mistakes([0.5, 0.5, 0.5, 0.5], swapped) == []


def test_a_pass_that_takes_black_is_judged_for_the_player_who_passed():
    board = parse_record("C3 pass B1", game="coil", size=4).board
    assert find_mistakes([-0.8, -0.8, 0.8, 0.8], board) == []
    assert [m.number for m in find_mistakes([-0.8, -0.8, -0.8, -0.8], board)] == [2]


def test_the_judges_own_turn_in_another_order_is_no_mistake():
    class Fickle(Perfect):
        def analyse(self, board, budget=None):
            line = ("A10", "T10") if board.moves else ("S10",)
            best = Candidate(line[0], 1, 0.9, 1.0, line if len(board.moves) < 2 else ("R10",))
            return Analysis(",".join(line), 0.9, 1, (best,))

    for turn, verdict in ("T10,A10", None), ("T10,R20", "blunder"):
        board = parse_record(f"S10 {turn}", game="double-star", size=4).board
        reviewed = review_game(Fickle(), board).moves[1]
        assert (reviewed.best, reviewed.verdict) == ("A10,T10", verdict)


def test_a_review_names_the_move_that_throws_the_game_and_a_better_one():
    review = review_game(Perfect(), record_of("A1 B3 C3 A2 B2 B1 C2").board)
    last = review.moves[-1]
    assert (last.colour, last.verdict, last.best, last.loss) == ("black", "blunder", "A3", 0.5)
    assert review.black_chances[-2:] == [0.5, 0]
    losses = [move.loss for move in review.mistakes]
    assert losses == sorted(losses, reverse=True)


def test_a_finished_game_ends_on_its_result_and_a_good_swap_is_the_best_move():
    review = review_game(Perfect(), record_of("B2 swap A1 B1 A3 B3").board)
    assert (review.black_chances, review.mistakes) == ([1] * 7, [])
    assert review.moves[1].best == "swap"


def test_the_analysts_own_choice_is_never_a_mistake():
    class Gloomy(Perfect):
        def analyse(self, board, budget=None):
            found = super().analyse(board)
            return Analysis(found.move, 1, 1, found.candidates)

    board, analyst = Board(3, swap=False), Gloomy()
    for _ in range(3):
        board.play(analyst.choose(board))
    assert review_game(analyst, board).mistakes == []


def test_an_annotated_record_keeps_the_users_words_and_can_be_reviewed_again():
    record = record_of("A1 B3 C3 A2 B2 B1 C2")
    record.comments[7] = "my [best] idea"
    review = review_game(Perfect(), record.board)
    text = to_sgf(annotate(record, review))
    back = parse_record(text)
    assert back.comments[7].startswith("my [best] idea\nReview: blunder; it costs 50%, and A3")
    assert (back.marks[7], back.variations[6][0].moves) == ("blunder", ("A3",))
    assert to_sgf(annotate(back, review)) == text


def test_the_graph_shows_every_position_and_marks_the_mistakes():
    review = review_game(Perfect(), record_of("A1 B3 C3 A2 B2 B1 C2").board)
    figure = review_figure(review, r"$\broken$")
    lines = {line.get_label(): line for line in figure.axes[0].lines}
    assert sorted(lines["blunder"].get_xdata()) == sorted(m.number for m in review.mistakes)
    assert review.black_chances in [list(line.get_ydata()) for line in lines.values()]
    assert as_pixels(figure).shape[2] == 3


def reviewed(text):
    record = parse_record(text)
    return to_sgf(annotate(record, review_game(Perfect(), record.board)))


OPENING = "(;SZ[3]RU[Gonnect, no swap]XX[y];B[ac];W[ba];B[ca];W[ab];B[bb];W[bc]"


@pytest.mark.parametrize("mark", ["TE[1]", "BM[2]"])
def test_a_review_takes_nothing_from_the_tree_however_often_it_runs(mark):
    side = "(;B[cc]C[mine](;SQ[aa]W[aa])(;W[zz]))"
    text = reviewed(reviewed(f"{OPENING}(;B[cb]{mark}C[Review: by Ann];N[end]){side})"))
    last = parse_record(text).root.stages()[-1]
    assert "XX[y]" in text and side in text.replace("\n", "") and last[1].text("N") == "end"
    assert last[0].properties.keys() == {mark[:2], "C"}
    assert last[0].comment.startswith("Review: by Ann") and last[0].comment.count("blunder") == 1


def test_a_better_line_that_someone_worked_on_outlives_the_next_review():
    record = parse_record(reviewed(f"{OPENING};B[cb])"))
    record.root.stages()[6][-1].children[1].set("TR", "B2")
    again = reviewed(to_sgf(record))
    assert "TR[bb]" in again and len(parse_record(again).variations[6]) == 1
