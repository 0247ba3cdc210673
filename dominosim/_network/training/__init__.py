"""Teaching a network and its model of players by self-play. Only this uses floats for weights."""
