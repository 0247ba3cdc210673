"""Games that are told: as events, as logged rows, as a chosen deal, as JSON or as a pickle.

The kernels of `_inference` follow them all. This package only parses, and finds words for faults.
"""
