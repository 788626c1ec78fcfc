"""A cascade given who adopted, by importance sampling in NumPy alone."""

import random

import numpy as np

SEEDS = (0, 5, 17)


def friendships(people, count):
    rng, pairs = random.Random(1), set()
    while len(pairs) < count:
        pairs.add(tuple(sorted(rng.sample(range(people), 2))))
    return sorted(pairs)


def weighted_cascades(people, pairs, p, targets, size, seed=1):
    """Who adopted in each cascade, and its weight, whose mean is the chance of the targets.

    Links are tried one at a time, each leaning toward the targets that are still to be reached.
    """
    rng, targets = np.random.default_rng(seed), list(targets)
    links = np.zeros((people, people))
    for a, b in pairs:
        links[a, b] = links[b, a] = 1
    degrees, friends = links.sum(1).astype(int), np.argsort(-links, axis=1, kind="stable")
    walks = np.linalg.inv(np.eye(people) - p * links)
    near = walks[:, targets] / walks[targets, targets]
    onward = p * links @ near
    adopted, queue = np.zeros((size, people), bool), np.zeros((size, people + 1), np.int16)
    adopted[:, SEEDS], queue[:, : len(SEEDS)] = True, SEEDS
    turn, tried, length = np.zeros(size, int), np.zeros(size, int), np.full(size, len(SEEDS))
    hope, weights = np.tile(onward[list(SEEDS)].sum(0), (size, 1)), np.ones(size)
    while len(rows := np.flatnonzero(turn < length)):
        person = queue[rows, turn[rows]]
        friend = friends[person, tried[rows]]
        hope[rows] -= p * near[friend]
        wanted = ~adopted[rows[:, None], targets]
        gain = (1 + wanted * near[friend] / (hope[rows] + 1e-4)).prod(1)
        is_open = ~adopted[rows, friend]
        q = np.where(is_open, np.minimum(p * gain / (p * gain + 1 - p), 0.95), p)
        fires = rng.random(len(rows)) < q
        weights[rows] *= np.where(fires, p / q, (1 - p) / (1 - q))
        won, new = rows[fires & is_open], friend[fires & is_open]
        adopted[won, new], queue[won, length[won]] = True, new
        length[won] += 1
        hope[won] += onward[new]
        tried[rows] += 1
        done = rows[tried[rows] == degrees[person]]
        turn[done], tried[done] = turn[done] + 1, 0
    return adopted, weights * adopted[:, targets].all(1)
