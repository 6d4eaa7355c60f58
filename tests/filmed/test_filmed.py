from tests.filmed.film import game, pictures, watch


def test_a_drawn_game_is_refereed_as_it_was_played():
    table = game(1, most_turns=4)
    score = table.score(watch(table, pictures(table)))
    assert score["turns"] == 4
    assert [score[fault] for fault in ("wrong", "extra", "false", "questions", "results")] == [0] * 5
