from my_taste import PICK


def mine(view, rng, daring=0.25):
    return rng.choice(view.moves) if rng.random() < daring else view.moves[PICK]
