"""One module for each command, with a public function of the same name."""
