"""The built-in agents. They reach dominosim through its entry-point group, like any others."""
