"""Games that have been played: reading them, grading their decisions, and saying why."""
