"""What changing one side's play shows: the worth of each move, and of skill."""

import itertools
from collections.abc import Mapping

from witchcore.arena.intervals import Estimate
from witchcore.arena.studies.evidence import Evidence, mean_of, named
from witchcore.arena.studies.part import Figures, Part

#: A cost below this share of the range of scores, for each time that a move is made, is none to speak of.
_NEGLIGIBLE = 0.01
#: A move is shunned if it is made on less than this share of the occasions that offer it.
_SHUNNED = 0.01
_NEAREST = 5


def worth(evidence: Evidence) -> Part:
    """Say which moves a side can least do without."""
    best, risk = evidence.best, _risk_of_moves(evidence)
    figures = {
        bot: {
            name: evidence.gap(each.usual, each.barred.get(name, each.usual), risk)
            for name, move in each.counts.moves().items()
            if move.offered
        }
        for bot, each in evidence.by_bot.items()
    }
    ours = figures[best] = dict(sorted(figures[best].items(), key=lambda item: -item[1].mean))
    for bot in evidence.weaker:
        figures[bot] = {name: figures[bot][name] for name in (*ours, *figures[bot]) if name in figures[bot]}
    if needed := [name for name, cost in ours.items() if cost.low > 0]:
        finding = f"With {best} bots, doing without {named(needed[:1])} costs "
        finding += f"{evidence.span(ours[needed[0]])} of {evidence.score}."
        finding += f" A side also loses by giving up {named(needed[1:])}." if needed[1:] else ""
    else:
        most = max((cost.high for cost in ours.values()), default=0.0)
        finding = f"With {best} bots, no move is clearly needed: doing without any one costs at most "
        finding += f"{evidence.amount(most)} of {evidence.score}."
    unconfirmed = {
        name: any(figures[bot][name].low > cost.high for bot in shown)
        for name, cost in ours.items()
        if cost.low <= 0 and (shown := [bot for bot in evidence.weaker if _costs(figures[bot], name)])
    }
    for is_refuted, verdict in ((True, "holds"), (False, "may hold")):
        if names := [name for name, refuted in unconfirmed.items() if refuted == is_refuted]:
            finding += f" The need for {named(names)} {verdict} for weak bots only."
    method = (
        f"The {evidence.score} that one side loses when it may make a move only where it has no other, "
        "and the rest play freely. The bots do not plan for the ban, so a side that did might lose less. "
        f"Games for each move: {evidence.games(lambda each: len(each.usual))}."
    )
    return Part("What each move is worth", finding, method, figures, best, evidence.form)


def useless(evidence: Evidence, costs: Figures) -> Part:
    """Name the moves that no bot is shown to need, and that the strongest shuns or is as well without."""
    best, measured = evidence.best, evidence.by_bot[evidence.best]
    moves, sides = measured.counts.moves(_risk_of_moves(evidence)), len(set(evidence.game.teams))
    negligible = _NEGLIGIBLE * (evidence.limits[1] - evidence.limits[0])
    harmful, shunned, traps, spare, weak = [], [], [], [], []
    for name, cost in costs[best].items():
        move = moves[name]
        if any(_costs(each, name) for each in costs.values()):
            continue
        harms_weaker = any(name in costs[bot] and costs[bot][name].high < 0 for bot in evidence.weaker)
        if cost.high < 0:
            harmful.append(name)
        elif move.chosen_ci[1] < _SHUNNED * move.offered_ci[0]:
            shunned.append(name)
        # A good bot makes a bad move mostly where nothing is at stake, and so gains little by its ban.
        elif harms_weaker and cost.mean < negligible:
            traps.append(name)
        # A move that is always forced cannot be banned, and so seems to cost nothing.
        elif cost.high < negligible * min(1, move.chosen / sides) and move.chosen < move.offered:
            spare.append(name)
        elif harms_weaker:
            weak.append(name)
    reasons = (
        (harmful, "a side does better without {}"),
        (shunned, "a side seldom or never chooses {}, and is not shown to lose by a ban"),
        (traps, "a side is not shown to need {}, which weaker bots do better without"),
        (spare, f"doing without {{}} costs under {evidence.amount(negligible)}"),
    )
    clauses = [reason.format(named(names)) for names, reason in reasons if names]
    finding = f"With {best} bots, {'; '.join(clauses) or 'no move is shown to be useless'}."
    if weak:
        finding += f" Weaker bots do better without {named(weak)}, which may hold for weak bots only."
    found = [*harmful, *shunned, *traps, *spare]
    figures = {
        bot: {name: each[name] for name in found + weak * (bot != best) if name in each}
        for bot, each in costs.items()
    }
    method = (
        f"The {evidence.score} that a side loses without each of these, as above, so a figure below 0 is a "
        "gain. No bot is shown to need any of them. Each was banned alone, and one may stand in for another."
    )
    pictured = None
    if not found and not weak:
        cheapest = {name: costs[best][name] for name in list(costs[best])[::-1][:_NEAREST]}
        pictured = {best: cheapest}, evidence.form
        method = f"The {evidence.score} that a side loses without each of the moves that it needs least."
    return Part("Moves not worth making", finding, method, figures, best, evidence.form, pictured)


def ladder(evidence: Evidence) -> Part:
    """Say what each step up in skill gains."""
    bots, risk = list(evidence.by_bot), evidence.risk(len(evidence.by_bot) + 1)
    figures: dict[str, dict[str, Estimate]] = {}
    for table in bots[:-1] or bots:
        scores = {table: evidence.by_bot[table].usual}
        scores |= {
            bot: each.against[table][0] for bot, each in evidence.by_bot.items() if table in each.against
        }
        figures[f"against {table}"] = {
            bot: mean_of(each, evidence.limits, risk) for bot, each in scores.items()
        }
    steps, counts = [], False
    for lower, upper in itertools.pairwise(bots):
        gain = evidence.gap(*evidence.by_bot[upper].against[lower], risk)
        counts |= gain.low > 0
        if gain.low > 0:
            steps.append(f"{upper} gains {evidence.span(gain)} on {lower}")
        elif gain.high < 0:
            loss = Estimate(-gain.mean, -gain.high, -gain.low)
            steps.append(f"{upper} loses {evidence.span(loss)} against {lower}")
            if upper == evidence.best:
                steps.append("so the findings above are not of the strongest bot")
        else:
            steps.append(f"{upper} gains at most {evidence.amount(gain.high)} on {lower}")
    finding = f"Only {bots[0]} bots played, so every finding here may hold for weak bots only."
    if steps:
        verdict = "counts" if counts else "is not shown to count"
        finding = f"Skill {verdict}: in {evidence.score}, {'; '.join(steps)}."
    method = (
        f"The {evidence.score} of a bot that plays one side after another, when another bot plays the rest. "
        "A bot against itself shows an even share. "
        f"Games: {evidence.games(lambda each: len(each.usual))}."
    )
    return Part("The ladder of skill", finding, method, figures, f"against {bots[0]}", evidence.form)


def _costs(figures: Mapping[str, Estimate], name: str) -> bool:
    return name in figures and figures[name].low > 0


def _risk_of_moves(evidence: Evidence) -> float:
    """Each move has a cost, and how often it is offered and made."""
    return evidence.risk(3 * len(evidence.game.actions))
