"""The kernels behind `dominosim.rl`: observations and actions, and many games stepped at once."""
