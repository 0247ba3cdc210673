"""The parts that the searches share. Each is written once for both families."""
