"""Playing OpenSpiel's games from Python."""


def to_first_decision(game, rng):
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(rng.choice(state.legal_actions()))
    return state


def play_at_random(state, rng):
    """Play to the end, and count the decisions. All chance in `pig` and `hearts` is uniform."""
    decisions, choice = 0, rng.choice
    while (player := state.current_player()) != -4:
        state.apply_action(choice(state.legal_actions()))
        decisions += player >= 0
    return decisions
