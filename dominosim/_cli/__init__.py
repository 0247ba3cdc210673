"""The command line. It only parses and prints, and imports nothing heavy until a command runs."""
