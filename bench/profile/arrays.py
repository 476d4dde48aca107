"""Runs dense algebra, a stencil, transforms, ufuncs and a sort in NumPy, as many times as the argument says."""
import sys

import numpy

random = numpy.random.default_rng(1)
matrix = random.random((1500, 1500))
grid = random.random((2000, 2000))
vector = random.random(4_000_000)
for _ in range(int(sys.argv[1])):
    numpy.linalg.solve(matrix @ matrix.T, matrix)
    for _ in range(10):
        grid[1:-1, 1:-1] = 0.25 * (grid[:-2, 1:-1] + grid[2:, 1:-1] + grid[1:-1, :-2] + grid[1:-1, 2:])
    numpy.fft.irfft2(numpy.fft.rfft2(grid))
    for _ in range(4):
        (numpy.exp(-vector * vector) * numpy.sin(vector)).sum()
    numpy.sort(vector[:1_000_000])
