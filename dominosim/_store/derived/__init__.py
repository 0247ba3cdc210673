"""The tables that are worked out from a stored run: hands, positions, choices and examples."""
