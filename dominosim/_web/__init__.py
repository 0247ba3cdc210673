"""The HTTP server and its page. Like the command line, it only parses and prints."""
