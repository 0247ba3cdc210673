"""The compiled rules. Nothing here imports the layers above."""
