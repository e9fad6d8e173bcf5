"""Times dijkstra3d on a cube of voxels, and checks Wayfield's costs against its own.

Arguments: the side, and the goal's x, y and z.
Input: a byte for each voxel (0 is rock), then each voxel's cost from Wayfield as a float64.
Output: the seconds that dijkstra3d takes.
"""

import itertools
import statistics
import sys
import time

import dijkstra3d  # type: ignore[import-not-found]
import numpy as np
from numpy.typing import NDArray

Offset = tuple[int, ...]


def legal_moves(caves: NDArray[np.bool_]) -> NDArray[np.uint32]:
    """The moves that cut no corner, in the bit order of dijkstra3d's `voxel_graph`."""
    faces = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]
    edges = [(x, y, 0) for y in (1, -1) for x in (1, -1)]
    edges += [(x, y, z) for z in (1, -1) for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1))]
    corners = [(x, y, z) for z in (1, -1) for y in (1, -1) for x in (1, -1)]
    padded, side = np.pad(caves, 1), len(caves)

    def shifted(offset: Offset) -> NDArray[np.bool_]:
        return padded[tuple(slice(1 + step, 1 + step + side) for step in offset)]

    moves = np.zeros(caves.shape, np.uint32, order="F")
    for bit, move in enumerate(faces + edges + corners):
        passed = itertools.product(*({0, step} for step in move))
        moves |= np.all([shifted(offset) for offset in passed], axis=0).astype(np.uint32) << bit
    return moves


def main() -> None:
    side, *goal = map(int, sys.argv[1:])
    data, shape = sys.stdin.buffer.read(), (side, side, side)
    caves = np.frombuffer(data, np.bool_, side**3).reshape(shape, order="F").copy(order="F")
    expected = np.frombuffer(data, "<f8", offset=side**3).reshape(shape, order="F")
    reached = np.isfinite(expected)
    assert reached.sum() > side**3 / 3

    # It cuts corners unless it is given the legal moves. The faster of the two ways counts.
    medians = []
    for moves in (None, legal_moves(caves)):
        times = []
        for _ in range(3):
            start = time.perf_counter()
            costs = dijkstra3d.euclidean_distance_field(caves, tuple(goal), voxel_graph=moves)
            times.append(time.perf_counter() - start)
        medians.append(statistics.median(times))
    assert (np.isfinite(costs) & caves == reached).all()
    np.testing.assert_allclose(costs[reached], expected[reached], rtol=1e-3)
    print(min(medians))


if __name__ == "__main__":
    main()
