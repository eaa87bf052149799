"""Constants that are compiled into kernels, and that others can import without Numba."""

# A decision is a class's index, or one of these.
REJECTED, NO_DATA = -1, -2
# A covariance is singular if the other features leave less than this share of any one's
# variance unexplained. Rounding leaves about 1e-15; sensor noise leaves far more.
SINGULAR_SHARE = 1e-12
