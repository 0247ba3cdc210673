"""The drawing behind `dominosim.plots`."""
