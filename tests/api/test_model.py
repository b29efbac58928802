"""`model=` weights samples by how likely a network was to make the moves that a seat saw."""

import collections
import pickle
import random

import numpy as np
import pytest

import witchcore as wc
from conformance.truth import assert_conserved, assert_fits
from support import CHANCE, finish
from support.own_games import Hearts, Keyhole, KuhnPoker
from witchcore.bots import inference

# The manual's shares of moves that are taken to be random, and of samples that are plain.
WHIM, PLAIN = 0.05, 0.02
HIDDEN = ("witchs_brew", "tricks_and_wits", "brew_and_fool")
KUHN = wc.load(KuhnPoker)


def with_tastes(game, strength=1.5):
    """Give a network whose arbitrary likes hang on all that it sees."""
    shape = (game.observation_size, len(game.actions) + game.players)
    weights = np.random.default_rng(0).normal(size=shape) * strength
    return wc.bots.Network.from_layers([(weights, np.zeros(shape[1]))])


def part_of(game, bots, seed, share):
    """Give a game among `bots` after a share of its steps."""
    steps = wc.play(game, bots, seed=seed).history()
    return game.new_state(seed, history=steps[: round(share * len(steps))])


def exact_odds(view, network):
    """Give each table's probability, from every game that shows the seat of `view` the same."""
    seen, odds = view.events(), collections.Counter()

    def follow(state, probability):
        events = state.view(view.seat).events()
        if events != seen[: len(events)]:
            return
        if len(events) == len(seen):
            odds[state.table] += probability * (state.view(view.seat) == view)
            return
        if state.current_player == CHANCE:
            steps = state.chance_outcomes()
        else:
            policy = network.analyze(state.view())
            steps = [(move, (1 - WHIM) * weight + WHIM / len(policy)) for move, (weight, _) in policy.items()]
        for step, share in steps:
            following = state.clone()
            following.apply(step)
            follow(following, probability * share)

    follow(view.game.new_state(chance="manual"), 1.0)
    return {table: share / odds.total() for table, share in odds.items()}


def sampled_odds(view, model, samples=1500):
    tables = collections.Counter(view.sample(i, chance="manual", model=model).table for i in range(samples))
    return {table: count / samples for table, count in tables.items()}


def distance(odds, others):
    return sum(abs(odds.get(table, 0) - others.get(table, 0)) for table in odds | others) / 2


def afresh(view, model):
    """Give some samples of `view`, with nothing kept from an equal one."""
    inference._weighted.cache_clear()
    return [pickle.dumps(view.sample(seed, model=model)) for seed in range(20)]


@pytest.fixture(scope="module")
def honest():
    """A network for Kuhn poker that bets with the king, and else never."""
    hands = [["deal king", "deal jack"], ["deal queen", "deal jack"], ["deal jack", "deal queen"]]
    king, *others = (KUHN.new_state(history=steps).view().observation() > 0 for steps in hands)
    weights = np.zeros((KUHN.observation_size, 4))
    weights[np.flatnonzero(king & ~others[0] & ~others[1])[0], 1] = 60
    return wc.bots.Network.from_layers([(weights, [30, 0, 0, 0])], game=KUHN)


@pytest.fixture(scope="module")
def facing_a_bet():
    """The queen's view, where calling wins 2 against the jack and loses 2 against the king."""
    return KUHN.new_state(history=["deal jack", "deal queen", "bet"]).view()


def test_a_bet_gives_away_the_king_but_does_not_rule_out_the_jack(honest, facing_a_bet):
    jacks = (1 - PLAIN) * WHIM / 2 + PLAIN / 2
    calls = facing_a_bet.playouts(20_000, first="bet", seed=1, model=honest)
    assert calls.winners[:, 1].mean() == pytest.approx(jacks, abs=0.012)
    assert facing_a_bet.playouts(20_000, first="bet", seed=1).winners[:, 1].mean() == pytest.approx(
        0.5, abs=0.02
    )


def test_search_folds_to_an_honest_bet_and_calls_a_random_one(honest, facing_a_bet):
    def evaluate(observations, masks):
        return np.ones(masks.shape), np.zeros((len(masks), 2))

    for model, best in ((None, "bet"), (honest, "pass")):
        found = wc.search([facing_a_bet], evaluate, simulations=400, seed=1, model=model)
        assert KUHN.actions[found.values[0].argmax()] == best
        bot = pickle.loads(pickle.dumps(wc.bots.Search(honest.evaluate, simulations=1, model=model)))
        bot.function, bot.simulations, bot.seed = evaluate, 400, 1
        assert bot.analyze(facing_a_bet).best == KUHN.actions[bot(facing_a_bet)] == best
        games = KUHN.new_state(history=["deal jack", "deal queen", "bet"]).playouts(4, bots=bot, seed=1)
        assert {games.replay(i).history()[-1] for i in range(4)} == {best}


def test_the_odds_are_the_exact_ones_with_secret_moves_and_like_cards():
    game = wc.load(Keyhole, players=2, rounds=2, cards={"deck": {"pebble": 3, "amber": 2, "ruby": 2}})
    network, errors, plain_errors = with_tastes(game), [], []
    for seed in range(3):
        view = part_of(game, network, seed, 0.7).view(seed % 2)
        exact = exact_odds(view, network)
        errors.append(distance(exact, sampled_odds(view, network)))
        plain_errors.append(distance(exact, sampled_odds(view, None)))
    assert max(errors) < 0.12
    assert min(plain_errors) > 0.3


@pytest.mark.parametrize("name", HIDDEN)
def test_samples_fit_the_view_whoever_has_played(name):
    game = wc.load(name)
    for seed, (bots, share) in enumerate(
        [("network", 0.3), ("heuristic", 0.6), ("random", 0.4), ("network", 1)]
    ):
        view = part_of(game, bots, seed, share).view(seed)
        for sample in (view.sample(i, chance="manual", model="network") for i in range(10)):
            assert sample.view(view.seat) == view
            assert_conserved(sample)
            for seat in range(game.players):
                assert_fits(sample.view(seat), sample.table)
        assert finish(view.sample(0, model="network")).is_terminal


@pytest.mark.parametrize("name", HIDDEN)
def test_samples_owe_nothing_to_the_true_cards(name):
    state = part_of(wc.load(name), "network", 5, 0.3)
    view, steps = state.view(), state.history()
    # A restored view has lost the true steps.
    samples = afresh(view, "network")
    assert afresh(pickle.loads(pickle.dumps(view)), "network") == samples != afresh(view, None)
    assert len({pickle.loads(sample).table for sample in samples}) > 1

    rng, hidden = random.Random(0), [i for i, (_, text) in enumerate(view.events()) if "?" in text]
    names = state.game.actions + state.game.outcomes
    for _ in range(5000):
        changed, (first, second) = list(steps), rng.sample(hidden, 2)
        changed[first], changed[second] = rng.choice(
            [(steps[second], steps[first]), (rng.choice(names), steps[second])]
        )
        try:
            twin = state.game.new_state(history=changed)
        except wc.IllegalActionError:
            continue
        if twin.view(view.seat) == view and twin.table != state.table:
            break
    else:
        pytest.fail("no look-alike was found")
    assert afresh(twin.view(view.seat), "network") == samples


def test_plain_samples_among_the_guesses_keep_every_world_possible():
    view = part_of(wc.BrewAndFool(), "network", 1, 0.5).view()
    hands = [view.sample(seed, model="network").table.hands for seed in range(8000)]
    # The guesses have all come up by then, and hardly any two plain samples are alike.
    assert len(set(hands)) - len(set(hands[:6000])) == pytest.approx(2000 * PLAIN, abs=20)


def test_samples_find_more_of_the_roles_that_networks_hold():
    game, found = wc.WitchsBrew(), collections.Counter()
    for seed in range(6):
        state = game.new_state(seed, history=wc.play(game, "network", seed=seed).history()[:22])
        view = state.view(0)
        for model in (None, "network"):
            for sample in (view.sample(i, model=model) for i in range(30)):
                pairs = zip(sample.table.hands[1:], state.table.hands[1:], strict=True)
                found[model] += sum(len(set(guess) & set(hand)) for guess, hand in pairs)
    assert found["network"] > 1.3 * found[None]


def test_a_long_own_game_is_traced_from_the_deal():
    game = wc.load(Hearts)
    view, network = part_of(game, "random", 1, 0.75).view(), with_tastes(game, 0.3)
    assert all(view.sample(seed, model=network).view(view.seat) == view for seed in range(20))
    assert view.sample(1, model=network).table != view.sample(1).table


def test_playouts_begin_at_the_samples_and_outlive_their_model(tmp_path):
    game, path = wc.WitchsBrew(), tmp_path / "model.safetensors"
    view = game.new_state(1, history=wc.play(game, "network", seed=1).history()[:22]).view()
    wc.bots.Network().save(path, game)
    for bots in (None, "heuristic", lambda view: view.legal_actions()[0]):
        run = view.playouts(3, seed=7, bots=bots, model=f"network:{path}")
        steps = run.replay(0).history()
        sample = view.sample(7, chance="manual", model="network")
        for step in steps:
            sample.apply(step)
        assert sample.returns() == pytest.approx(run.returns[0])
    stored = pickle.dumps(run)
    path.unlink()
    assert pickle.loads(stored).replay(0).history() == steps
    many = [view.playouts(200, seed=7, threads=threads, model="network").decisions for threads in (1, 2)]
    later = view.playouts(50, seed=7, start=150, model="network").decisions
    assert many[0].tolist() == many[1].tolist() != view.playouts(200, seed=7).decisions.tolist()
    assert later.tolist() == many[0][150:].tolist()


def test_a_sample_is_no_larger_for_its_model_and_can_be_sampled_from_any_seat(honest, facing_a_bet):
    sample = facing_a_bet.sample(1, model=honest)
    assert len(pickle.dumps(sample)) == len(pickle.dumps(facing_a_bet.sample(1)))
    for seat in (0, 1):
        assert sample.view(seat).sample(2, model=honest).view(seat) == sample.view(seat)


def test_where_moves_can_tell_nothing_the_samples_are_plain():
    for view in (part_of(wc.SchokoHexe(), "network", 1, 0.5).view(), wc.TricksAndWits().new_state(1).view()):
        assert afresh(view, "network") == afresh(view, None)


def test_an_edited_game_has_no_deal_to_trace():
    state = wc.BrewAndFool().new_state(1).edit(round=5)
    state.apply(state.legal_actions()[0])
    with pytest.warns(UserWarning, match="model= has no effect.*edit"):
        assert afresh(state.view(), "network") == afresh(state.view(), None)


@pytest.mark.parametrize(
    ("model", "error", "message"),
    [
        (3, TypeError, "model must be a Network, 'network' or 'network:FILE', not 3"),
        ("heuristic", wc.OptionError, "model must be a Network"),
        (wc.bots.Network().evaluate, TypeError, "model must be a Network"),
        ("my.safetensors", wc.OptionError, "or 'network:FILE', not 'my.safetensors'"),
        ("network:missing.safetensors", wc.OptionError, "missing.safetensors.*cannot be read"),
        ("network", wc.OptionError, "no network is shipped for .*witchcore train"),
        (with_tastes(wc.SchokoHexe()), wc.OptionError, "the network does not fit"),
    ],
)
def test_a_wrong_model_is_refused(facing_a_bet, honest, model, error, message):
    for call in (
        lambda: facing_a_bet.sample(model=model),
        lambda: facing_a_bet.playouts(1, model=model),
        lambda: wc.search([facing_a_bet], honest.evaluate, simulations=1, model=model),
        lambda: wc.bots.Search(honest.evaluate, simulations=1, model=model)(facing_a_bet),
    ):
        with pytest.raises(error, match=message):
            call()
