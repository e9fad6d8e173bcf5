"""Times tcod and dijkstra3d on one map, and checks their costs.

Arguments: width, height, the goal's x and y, and the units of a straight and a diagonal step.
Input: a byte for each cell (0 is a wall), then each cell's expected cost as a float64.
Output: the seconds that each library takes.
"""

import statistics
import sys
import time
from collections.abc import Callable

import dijkstra3d  # type: ignore[import-not-found]
import numpy as np
import tcod.path
from numpy.typing import NDArray

Costs = NDArray[np.generic]


def median_time(solve: Callable[[], Costs]) -> tuple[float, NDArray[np.float64]]:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        costs = solve()
        times.append(time.perf_counter() - start)
    return statistics.median(times), costs.astype(np.float64)


def main() -> None:
    width, height, x, y, straight, diagonal = map(int, sys.argv[1:])
    data = sys.stdin.buffer.read()
    ground = np.frombuffer(data, np.uint8, width * height).reshape(height, width).copy()
    expected = np.frombuffer(data, "<f8", offset=width * height).reshape(height, width)
    reached = np.isfinite(expected)
    columns = np.asfortranarray(ground.T.astype(bool))

    def by_tcod() -> Costs:
        costs = tcod.path.maxarray((height, width), dtype=np.int32)
        costs[y, x] = 0
        tcod.path.dijkstra2d(costs, ground, straight, diagonal, out=costs)
        return costs

    def by_dijkstra3d() -> Costs:
        costs: Costs = dijkstra3d.euclidean_distance_field(columns, (x, y))
        return costs.T

    for solve, unit in ((by_tcod, straight), (by_dijkstra3d, 1)):
        seconds, costs = median_time(solve)
        # dijkstra3d sums in 32-bit floats.
        np.testing.assert_allclose(costs[reached] / unit, expected[reached], rtol=1e-3)
        print(seconds)


if __name__ == "__main__":
    main()
