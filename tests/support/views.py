"""Reading observations, and checks on views that several games share."""


def field(view, name):
    where = view.game.observation_layout[name]
    return view.observation()[where.slice].reshape(where.shape).tolist()


def flags(choices, *chosen):
    return [int(choice in chosen) for choice in choices]


def named(game, verb):
    """Give the words that follow `verb` among the game's steps, in the order of their ids."""
    return [name.split()[1] for name in (*game.outcomes, *game.actions) if name.startswith(f"{verb} ")]


def assert_own_hand_alone(view, truth):
    assert view.table.hands == tuple(hand if i == view.seat else None for i, hand in enumerate(truth.hands))


def assert_plays_sealed(view, truth):
    sealed = view.decision and view.decision.kind == "play"
    shown = tuple(card if i == view.seat or not sealed else None for i, card in enumerate(truth.played))
    assert view.table.played == shown
