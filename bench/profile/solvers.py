"""Runs sparse solvers, a filter and a neighbour search in SciPy, as many times as the argument says."""
import sys

import numpy
from scipy import ndimage, sparse, spatial
from scipy.sparse import linalg


def laplacian(side):
    return sparse.diags([-1, -1, 4, -1, -1], [-side, -1, 0, 1, side], (side * side, side * side), "csr")


random = numpy.random.default_rng(1)
large = laplacian(700)
small = laplacian(300).tocsc()
image = random.random((2000, 2000))
points = random.random((100_000, 3))
for _ in range(int(sys.argv[1])):
    linalg.cg(large, numpy.ones(large.shape[0]), atol=0, maxiter=300)
    linalg.splu(small).solve(numpy.ones(small.shape[0]))
    ndimage.gaussian_filter(image, 8)
    spatial.cKDTree(points).query(points, 4)
