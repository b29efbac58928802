"""How strong the built-in bots are, and what solving costs. Prints a table."""

import argparse
import resource
import statistics
import time

import witchcore as wc

# The bots were tuned on seeds below 100.
SEED = 20_261_225


def row(game, challenger, incumbent, games, seed):
    """One challenger against incumbents on every other side."""
    lineup = [challenger] + [incumbent] * (len(set(game.teams)) - 1)
    standing = wc.tournament(game, {name: name for name in lineup}, games=games, lineup=lineup, seed=seed)[
        challenger
    ]
    low, high = standing.mean_return_ci
    result = f"{standing.mean_return:+.3f} ({low:+.3f} to {high:+.3f})"
    mean, slowest = milliseconds(game, challenger, seed)
    print(
        f"| {game.name} | {challenger} | {incumbent} | {games:,} | {result} | {mean:.3g} | {slowest:.3g} |",
        flush=True,
    )


def milliseconds(game, name, seed):
    """The mean and the longest time for a move that is not forced, on one thread."""
    bot, times = wc.bots.named(name), []

    def timed(view):
        began = time.thread_time()
        action = bot(view)
        if len(view.legal_actions()) > 1:
            times.append(1000 * (time.thread_time() - began))
        return action

    game.playouts(5, seed=seed, bots=[timed] + ["heuristic"] * (game.players - 1))
    return sum(times) / len(times), max(times)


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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=SEED)
    seed, schoko = parser.parse_args().seed, wc.SchokoHexe()

    began = time.perf_counter()
    value = wc.solve(schoko).value
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"Solved in {time.perf_counter() - began:.1f} s, with {megabytes:.0f} MB in all: {value:+.5f}\n")

    print("| game | bot | against | games | mean return (95% interval) | ms a move | slowest |")
    print("|---|---|---|--:|--:|--:|--:|")
    for name in wc.games():
        row(wc.load(name), "heuristic", "random", 20_000, seed)
    for name, games in [("witchs_brew", 100), ("tricks_and_wits", 200), ("brew_and_fool", 600)]:
        row(wc.load(name), "mcts", "heuristic", games, seed)
    row(schoko, "heuristic", "perfect", 1_000_000, seed)
    for name, games in [("heuristic", 4000), ("mcts", 800)]:
        losses = losses_to_perfect_play(schoko, name, games, seed)
        margin = 1.96 * statistics.stdev(losses) / games**0.5
        print(f"\n{name} gives up {statistics.mean(losses):.4f} ± {margin:.4f} in each of {games:,} games")


if __name__ == "__main__":
    main()
