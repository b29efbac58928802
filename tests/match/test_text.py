"""`bots.Text`."""

import re

import pytest

import witchcore as wc
from witchcore.bots import Text

DRAWING = wc.SchokoHexe().new_state(history=["card milk"]).view()


@pytest.mark.parametrize(
    "reply",
    [
        "stop",
        "2",
        "I could draw, but 1 witch is enough.\n\n**Stop**\n",
        "To draw is risky. Answer: 2",
        "To draw is risky. I will stop.",
        "2) stop",
        "I choose 2.",
        "```\nstop\n```",
        '{"move": "stop"}',
    ],
)
def test_a_reply_may_reason_first(reply):
    assert Text(lambda text: reply, retries=0)(DRAWING) == "stop"


@pytest.mark.parametrize("reply", ["Don't draw", "A witch is likely. I will not draw.", "I won\u2019t draw"])
def test_a_move_that_the_reply_rules_out_is_not_played(reply):
    with pytest.raises(wc.BotError, match="no move"):
        Text(lambda text: reply, retries=0)(DRAWING)


def test_an_unclear_reply_is_asked_about_and_then_given_up_on():
    texts = []

    def model(text):
        texts.append(text)
        return "either draw or stop"

    with pytest.raises(wc.BotError, match="no move in 3 replies"):
        Text(model)(DRAWING)
    assert texts[0].startswith(DRAWING.game.rules_text)
    assert "are witches" in texts[0]
    assert [text.count("Your choices are 1) draw, 2) stop") for text in texts] == [0, 1, 2]


def test_a_conversation_is_copied_for_each_seat_and_reset_for_each_game():
    heard = []

    class Chat:
        def reset(self, seed):
            self.seats = set()
            heard.append(self.seats)

        def reply(self, text):
            self.seats.update(re.findall(r"You play (seat .)", text))
            return "stop"

    chat = Chat()
    wc.simulate(wc.SchokoHexe(), 2, bots=Text(chat.reply), seed=1)
    assert sorted(map(sorted, heard)) == [["seat 0"]] * 2 + [["seat 1"]] * 2
    with pytest.raises(TypeError, match="reset would never be called"):
        Text(lambda text: chat.reply(text))
    assert not hasattr(Text(str.strip), "reset")


@pytest.mark.parametrize("name", wc.games())
def test_it_plays_in_runs_and_matches_by_the_text_alone(name):
    def last_choice(text):
        return "Let me think.\n" + re.findall(r"^\d+\) (.*?)(?:  |$)", text, re.MULTILINE)[-1]

    game = wc.load(
        name, players=3, **{"witchs_brew": {"max_sets": 2}, "brew_and_fool": {"max_rounds": 4}}.get(name, {})
    )
    bots = [Text(last_choice, retries=0), "random", "random"]
    expected = wc.play(game, [lambda view: view.legal_names()[-1], *bots[1:]], seed=1).record()
    assert wc.play(game, bots, seed=1).record() == expected
    assert wc.Match(game, dict(zip("abc", bots, strict=True)), seed=1).record() == expected


def test_loading_a_match_asks_a_model_from_a_file_nothing(tmp_path, capsys):
    path = tmp_path / "model.py"
    path.write_text("import witchcore as wc\nbot = wc.bots.Text(lambda text: print('asked') or 'stop')\n")
    bots = {"model": wc.bots.load(f"{path}:bot")}
    match = wc.Match(wc.SchokoHexe(), {**bots, "north": None}, seed=4)
    for _ in range(5):
        match = wc.Match.from_json(match.to_json(), bots)
        match.answer("north", "stop")
    moves = [actor for actor, _ in match.view("north").events()].count(0)
    assert capsys.readouterr().out.count("asked") == moves > 2
