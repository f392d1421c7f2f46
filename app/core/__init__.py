"""The mathematics: NumPy only, no I/O."""
