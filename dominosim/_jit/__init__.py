"""All that leans on Numba's insides. Look here first if a Numba release breaks the build."""
