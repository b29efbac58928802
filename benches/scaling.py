"""How time and memory grow with the work, and with a second Dask worker. Each figure has its own process."""

import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor

import witchcore as wc


def simulate(games):
    wc.simulate(wc.SchokoHexe(), games, seed=1, threads=1)


def playouts(games):
    wc.SchokoHexe().playouts(games, seed=1, threads=1)


def vec_env(steps):
    env = wc.VecEnv(wc.BrewAndFool(), 1024, seed=1, threads=1)
    batch = env.reset()
    for _ in range(steps // len(env)):
        batch = env.step(batch.masks.argmax(axis=1), batch)


def mcts(iterations):
    wc.bots.Mcts(iterations, seed=1)(wc.TricksAndWits().new_state(1).view())


def cost(work, size):
    began, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_SELF)
    work(size)
    seconds, after = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_SELF)
    return seconds, after.ru_stime - before.ru_stime, after.ru_maxrss / 1024


def on_dask(workers, games):
    from distributed import Client, LocalCluster

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=workers, **options) as cluster, Client(cluster) as client:
        began = time.perf_counter()
        report = wc.simulate(wc.SchokoHexe(), games, seed=1, executor=client)
        return time.perf_counter() - began, report


def main():
    print("| work | size | seconds | of them in the system | peak MB |\n|---|--:|--:|--:|--:|")
    sizes = {simulate: (7, 8, 9), playouts: (7, 8), vec_env: (7, 8), mcts: (5, 6)}
    for work, powers in sizes.items():
        for power in powers:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                seconds, system, megabytes = process.submit(cost, work, 10**power).result()
            figures = f"{seconds:.2f} | {system:.2f} | {megabytes:.0f}"
            print(f"| {work.__name__} | {10**power:,} | {figures} |", flush=True)
    games = 1_400_000_000
    # In turn and twice, so that a machine's slow spell cannot hit only one side.
    seconds, reports = zip(*(on_dask(workers, games) for workers in (1, 2, 1, 2)), strict=True)
    assert all(report == reports[0] for report in reports)
    one, two = min(seconds[0::2]), min(seconds[1::2])
    print(f"\n{games:,} games on Dask: {one:.1f} s with one worker, {two:.1f} s with two: {one / two:.2f}x")


if __name__ == "__main__":
    main()
