# The damage in the distributed cube.
