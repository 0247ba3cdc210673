"""What the commands that answer a question have in common."""
