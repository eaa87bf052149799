"""All the code that Numba compiles, and the threads that run it."""
