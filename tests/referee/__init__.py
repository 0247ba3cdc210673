"""A slow, plain second implementation of docs/rules.md. It imports nothing from dominosim."""
