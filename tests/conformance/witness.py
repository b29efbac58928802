"""What the rules let a seat see of one step, worked out from the true table and never from a `View`."""

from support import CHANCE

SECRET_STEPS = {
    "schoko_hexe": (),
    "witchs_brew": ("pick",),
    "tricks_and_wits": ("card", "deal", "play"),
    "brew_and_fool": ("card", "play", "give"),
}


def is_secret(game, step):
    return step.split()[0] in SECRET_STEPS[game.name]


def seen(seat, before, step, after):
    """Give a value that is equal for two steps if, and only if, they look alike to `seat`."""
    game, actor = before.game, before.current_player
    name = step if actor == seat or not is_secret(game, step) else step.split()[0]
    return actor, name, after.winners(), _SIGHTS[game.name](seat, before, step, after)


def _witchs_brew(seat, before, step, after):
    # A seat that has to answer a lead shows that it holds the role.
    return after.current_player if "claim" in after.legal_names() else None


def _brew_and_fool(seat, before, step, after):
    old, new, actor = before.table, after.table, before.current_player
    sights = [new.hands[seat]]
    if step.startswith("play") and old.played.count(None) == 2:
        sights += [old.played, step]
    if step.startswith("target") and actor == seat and old.played[seat] == "scry":
        sights.append(old.hands[(seat + int(step.split()[1])) % before.game.players])
    return sights


def _tricks_and_wits(seat, before, step, after):
    old, new, actor, teams = before.table, after.table, before.current_player, before.game.teams
    # On the true table, a place that has yet to be dealt to shows all the kinds that are left.
    sights = [[card for card in new.stashes[seat] if len(card.kinds) == 1], new.hands[seat], new.removed]
    if step.startswith("play") and old.played.count(None) == 1:
        sights += [old.played, step]
    if step == "pair":
        sights.append([card.kinds <= set(new.removed) for card in old.stashes[actor]])
    if actor != CHANCE and step.startswith(("center", "stash")):
        slots = [_slot(old, actor, step)]
        if old.verb == "reveal" or (old.verb == "peek" and actor == seat):
            sights.append(slots[0][1].kinds)
        if old.verb == "swap":
            slots = [*slots, _slot(old, actor, old.chosen)] if old.chosen else []
        if old.verb in ("push", "swap"):
            theirs = [card for owner, card in slots if owner is not None and teams[owner] != teams[actor]]
            sights.append([card.kinds == {"trick"} for card in theirs])
    return sights


def _slot(table, actor, name):
    """Give the owner, if any, and the card of "center b2", "stash +1 2" or "seat 1 card 2"."""
    place, which, *rest = name.split()
    if place == "center":
        return None, table.center[which[0]][int(which[1]) - 1]
    owner = (int(which) + actor * (place == "stash")) % len(table.stashes)
    return owner, table.stashes[owner][int(rest[-1]) - 1]


_SIGHTS = {
    "schoko_hexe": lambda *_: None,
    "witchs_brew": _witchs_brew,
    "tricks_and_wits": _tricks_and_wits,
    "brew_and_fool": _brew_and_fool,
}
