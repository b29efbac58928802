import witchcore as wc
from api.test_payoffs import Stakes


def test_training_finds_the_high_payoff():
    stakes = wc.load(Stakes)
    settings = wc.training.Settings(lanes=64, horizon=8, minibatch=256)
    network = wc.train(stakes, steps=20_000, seed=1, settings=settings)
    assert network.analyze(stakes.new_state(0).view())["high"].weight > 0.9
