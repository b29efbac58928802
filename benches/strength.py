"""How strong the built-in bots are, and what solving costs. Prints tables."""

import argparse
import itertools
import resource
import runpy
import statistics
import time
from pathlib import Path

import numpy as np

import witchcore as wc
from witchcore.bots import networks

# The bots were tuned on seeds below 100.
SEED = 20_261_225
HIDDEN_CARDS = ("witchs_brew", "tricks_and_wits", "brew_and_fool")
GAMES = ("schoko_hexe", *HIDDEN_CARDS)
#: For a challenger and an incumbent, how many games they play of each game.
MATCHES = {
    ("heuristic", "random"): dict.fromkeys(GAMES, 20_000),
    ("mcts", "heuristic"): dict(zip(HIDDEN_CARDS, (100, 200, 600), strict=True)),
    ("network", "heuristic"): dict.fromkeys(GAMES, 20_000),
    ("network", "mcts"): dict(zip(HIDDEN_CARDS, (120, 1200, 600), strict=True)),
    ("expert", "network"): dict(zip(HIDDEN_CARDS, (400, 200, 4000), strict=True)),
    ("expert", "mcts"): dict(zip(HIDDEN_CARDS, (160, 150, 600), strict=True)),
}
ONE_SEAT_GAMES = 20_000
#: The default learning rate first shakes a well-trained start apart, so small steps may find more.
RESPONSE_SETTINGS = {
    "default": wc.training.Settings(),
    "middling": wc.training.Settings(learning_rate=(0.01, 0), entropy=(0.01, 0)),
    "gentle": wc.training.Settings(learning_rate=(0.005, 0), entropy=(0.004, 0)),
}
TEMPERATURES = (0.01, 0.1, 0.25, 0.6, 1)
BENCHES = Path(__file__).parent


def table(*titles, names=1):
    print(f"\n| {' | '.join(titles)} |\n|{'---|' * names}{'--:|' * (len(titles) - names)}")


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def one_against_the_rest(game, challenger, incumbent, games, seed):
    lineup = [challenger] + [incumbent] * (len(set(game.teams)) - 1)
    standings = wc.tournament(game, {name: name for name in lineup}, games=games, lineup=lineup, seed=seed)
    low, high = standings[challenger].mean_return_ci
    return f"{standings[challenger].mean_return:+.3f} ({low:+.3f} to {high:+.3f})"


def matches(args):
    table("game", "bot", "against", "games", "mean return (95% interval)", names=3)
    for (challenger, incumbent), sizes in MATCHES.items():
        for name, games in sizes.items():
            if name in args.games and challenger in args.bots:
                games = scaled(games, args)
                result = one_against_the_rest(wc.load(name), challenger, incumbent, games, args.seed)
                row(name, challenger, incumbent, f"{games:,}", result)


def other_player_counts(args):
    table("game", "players", "games", "network against heuristic (95% interval)")
    for name in args.games:
        for players in range(2, 7):
            try:
                game = wc.load(name, players=players)
            except wc.OptionError:
                continue
            if game != wc.load(name) and networks.shipped(game):
                games = scaled(6000, args)
                result = one_against_the_rest(game, "network", "heuristic", games, args.seed)
                row(name, str(players), f"{games:,}", result)


def move_times(args):
    table("game", "bot", "ms a move", "slowest", names=2)
    for name in args.games:
        for bot in ("mcts", "expert"):
            times = milliseconds(wc.load(name), bot, args.seed)
            row(name, bot, f"{statistics.mean(times):.3g}", f"{max(times):.3g}")


def milliseconds(game, name, seed):
    """The processor time of each move that is not forced, on one thread."""
    bot, times = wc.bots.named(name), []
    # Loading a network or solving the game is no part of a move.
    bot(game.new_state(seed).view())

    def timed(view):
        began = time.thread_time()
        action = bot(view)
        if len(view.legal_actions()) > 1:
            times.append(1000 * (time.thread_time() - began))
        return action

    game.playouts(5, seed=seed, bots=[timed] + ["heuristic"] * (game.players - 1))
    return times


def perfect_play(args):
    game, began = wc.SchokoHexe(), time.process_time()
    value = wc.solve(game).value
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"\nSolved in {time.process_time() - began:.1f} s, with {megabytes:.0f} MB in all: {value:+.5f}")
    table("bot", "games", "value lost in a game (95% interval)")
    for name, games in [("heuristic", 4000), ("mcts", 800), ("network", 4000)]:
        if name in args.bots:
            losses = losses_to_perfect_play(game, name, scaled(games, args), args.seed)
            margin = 1.96 * statistics.stdev(losses) / len(losses) ** 0.5
            row(name, f"{len(losses):,}", f"{statistics.mean(losses):.4f} ± {margin:.4f}")


def losses_to_perfect_play(game, name, games, seed):
    """For each game against `perfect`, the exact value that the bot's moves gave up.

    Their mean is its expected loss, without the luck of the cards that a tournament must average out.
    """
    solution, losses = wc.solve(game), []
    for seat in (0, 1):
        bots = [name, "perfect"] if seat == 0 else ["perfect", name]
        for number in range(seat, games, 2):
            state, loss = game.new_state(chance="manual"), 0.0
            for step in wc.play(game, bots, seed=seed, start=number).history():
                if state.current_player == seat:
                    values = solution.action_values(state.view())
                    loss += max(values.values()) - values[step]
                state.apply(step)
            losses.append(loss)
    return losses


def best_responses(args):
    """What one seat gains by training against the rest."""
    table("game", "against", "settings", "steps", "games", "gain (95% interval)", names=3)
    for name in args.games:
        game, steps = wc.load(name), scaled(args.response_steps, args)
        network, earlier = wc.bots.Network(), released(game)
        starts = {"heuristic": network, "network": network, "released": earlier}
        for (target, start), kind in itertools.product(starts.items(), args.response_settings):
            if start and target in args.bots:
                rest = target if target == "heuristic" else start
                how = {"seed": args.seed + 1, "settings": RESPONSE_SETTINGS[kind]}
                response = wc.train(game, steps=steps, opponents=rest, start=start, **how)
                row(name, target, kind, f"{steps:,}", *one_seat(game, response, rest, args))


def simple_changes(args):
    """What one seat gains among Witch's Brew networks by another temperature, or by never picking a role."""
    game = wc.WitchsBrew()
    picks = [move for move in game.actions if move.startswith("pick ")]
    changed = {f"temperature {each}": wc.bots.Network(temperature=each) for each in TEMPERATURES}
    changed |= {f"never {move}": wc.bots.Without("network", move) for move in picks}
    table("change", "games", "gain (95% interval)")
    for name, bot in changed.items():
        row(name, *one_seat(game, bot, "network", args))


def against_released(args):
    table("game", "bot", "against", "games", "mean return (95% interval)", names=3)
    for name in args.games:
        game = wc.load(name)
        if earlier := released(game):
            row(name, "network", "released", *one_seat(game, "network", earlier, args))
            row(name, "released", "network", *one_seat(game, earlier, "network", args))


def released(game):
    """The network of 0.1, where another has replaced it."""
    path = BENCHES / "released" / f"{game.name}-{game.players}.safetensors"
    return wc.bots.Network(path) if path.exists() else None


def one_seat(game, bot, rest, args):
    """The games, and the mean return of `bot` in each seat in turn. Playing as the rest do averages 0."""
    deals, by_seat = scaled(ONE_SEAT_GAMES // game.players, args), []
    for seat in range(game.players):
        bots = [bot if each == seat else rest for each in range(game.players)]
        by_seat.append(game.playouts(deals, seed=args.seed, bots=bots).returns[:, seat])
    by_deal = np.mean(by_seat, axis=0)
    margin = 1.96 * by_deal.std(ddof=1) / deals**0.5
    return f"{deals * game.players:,}", f"{by_deal.mean():+.3f} ± {margin:.3f}"


def poker(args):
    """The exact exploitability of what training gives by default, as OpenSpiel works it out."""
    table("game", "steps", "seed", "exploitability in chips")
    for name, rules in [("kuhn_poker", "KuhnPoker"), ("leduc_poker", "LeducPoker")]:
        game = wc.load(runpy.run_path(BENCHES.parent / "examples" / f"{name}.py")[rules])
        steps = scaled(10_000_000, args)
        for seed in range(args.seed, args.seed + args.runs):
            chips = exploitability(game, wc.train(game, steps=steps, seed=seed))
            row(name, f"{steps:,}", str(seed), f"{chips:.4f}")


def exploitability(game, network):
    from open_spiel.python.algorithms import exploitability
    from open_spiel.python.policy import TabularPolicy

    from witchcore.adapters.openspiel import SpielGame

    spiel = SpielGame(game)
    policy = TabularPolicy(spiel)
    for state, odds in zip(policy.states, policy.action_probability_array, strict=True):
        view = state.game_state.view()
        odds[:] = network.evaluate([view.observation()], [view.legal_mask()], game)[0][0]
    return exploitability.exploitability(spiel, policy)


def training_speed(args):
    """Steps a second of processor time in self-play, after the round that compiles."""
    table("game", "steps a second")
    for name in args.games:
        marks = []

        def mark(latest, marks=marks):
            marks.append((latest.steps, time.process_time()))

        wc.train(wc.load(name), steps=scaled(1_000_000, args), seed=args.seed, progress=mark)
        steps, seconds = np.diff(marks, axis=0).T
        row(name, f"{np.median(steps / seconds):,.0f}")


def scaled(size, args):
    return max(4, round(size * args.scale))


# Solving comes first, while the process's peak memory is still its own.
PARTS = {
    "perfect": perfect_play,
    "matches": matches,
    "players": other_player_counts,
    "times": move_times,
    "responses": best_responses,
    "changes": simple_changes,
    "released": against_released,
    "poker": poker,
    "training": training_speed,
}


def main():
    bots = ("heuristic", "mcts", "network", "expert", "released")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--games", nargs="+", choices=GAMES, default=GAMES)
    parser.add_argument("--bots", nargs="+", choices=bots, default=bots, help="the bots to measure")
    parser.add_argument("--scale", type=float, default=1, help="multiplies all numbers of games and steps")
    parser.add_argument("--response-steps", type=int, default=20_000_000)
    parser.add_argument(
        "--response-settings", nargs="+", choices=RESPONSE_SETTINGS, default=RESPONSE_SETTINGS
    )
    parser.add_argument("--runs", type=int, default=2, help="how many networks to train for each poker")
    args = parser.parse_args()
    for part in args.parts:
        PARTS[part](args)


if __name__ == "__main__":
    main()
