"""k-means and the Gaussian mixture."""

from benchmarks.data import stretched_blobs
from benchmarks.peers import SKLEARN, Case

CASES = [
    Case("k-means", 200_000, 12, SKLEARN, {"k": 32}, 2.5, stretched_blobs),
]
