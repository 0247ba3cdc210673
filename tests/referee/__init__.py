"""A slow, plain second implementation of docs/reference/rules.md, with nothing from dominosim."""
