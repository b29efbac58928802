"""What a table of equal bots shows: seats, length, endings and the leader.

A sentence compares two figures only if their intervals are apart.
"""

from collections.abc import Mapping

from witchcore.arena import intervals
from witchcore.arena.intervals import Estimate
from witchcore.arena.studies.evidence import Evidence, mean_of, named
from witchcore.arena.studies.part import Part, spelled
from witchcore.arena.studies.rungs import PLAYOUTS, STAGES, judge

_BANDS = 8
#: An ending is rare below this share of the games.
_RARE = 0.01


def seats(evidence: Evidence) -> Part:
    """Say whether any side is ahead."""
    game, guide, best = evidence.game, evidence.game.guide(), evidence.best
    firsts = [game.teams.index(team) for team in sorted(set(game.teams))]
    sides = {_side(guide.team(seat), seat): seat for seat in firsts}
    risk = evidence.risk(len(sides))
    figures = {
        bot: {
            side: (counts.mean_return if game.payoff_range else counts.win_rate)(seat, risk)
            for side, seat in sides.items()
        }
        for bot, (counts, *_) in evidence.by_bot.items()
    }
    ours, kind = figures[best], "team" if len(sides) < game.players else "seat"
    if len(sides) == 1:
        (only,) = ours.values()
        finding = f"With {best} bots, the one team's {evidence.score} is {spelled(only, evidence.form)}."
    elif (gap := _gap(ours, *_ends(ours))).low > 0:
        finding = "With {} bots, {} is ahead of {}".format(best, *_ends(ours))
        finding += f" in {evidence.score} by {evidence.span(gap)}."
        if (smaller := [_gap(figures[bot], *_ends(ours)).high < gap.low for bot in evidence.weaker]) and all(
            smaller
        ):
            finding += " The gap is smaller, or absent, with the weaker bots."
    else:
        widest = max(each.high for each in ours.values()) - min(each.low for each in ours.values())
        finding = f"With {best} bots, no {kind} is clearly ahead: any gap in {evidence.score} is at most "
        finding += f"{evidence.amount(widest)}."
    for bot in evidence.weaker if len(sides) > 1 else ():
        top, bottom = _ends(figures[bot])
        theirs, here = _gap(figures[bot], top, bottom), _gap(ours, top, bottom)
        if theirs.low > 0 >= here.low:
            finding += f" With {bot} bots, {top} is ahead of {bottom} by {evidence.span(theirs)}, "
            finding += f"{_weak(here.high < theirs.low)}."
            break
    method = f"Each {kind}'s {evidence.score} when one bot plays every seat. {_games(evidence)}"
    return Part("Seats and teams", finding, method, figures, best, evidence.form)


def length(evidence: Evidence) -> Part:
    """Say how long a game lasts."""
    best, risk = evidence.best, evidence.risk(2 + _BANDS)
    counts = {bot: each.counts for bot, each in evidence.by_bot.items()}
    histograms = {"decisions": {bot: each.by_length for bot, each in counts.items()}}
    if max(counts[best].by_turns):
        histograms = {
            f"{evidence.game.turn_name}s": {bot: each.by_turns for bot, each in counts.items()}
        } | histograms
    figures = {
        bot: {unit: each.mean_length(by_bot[bot], risk) for unit, by_bot in histograms.items()}
        for bot, each in counts.items()
    }
    unit, by_bot = next(iter(histograms.items()))
    ours = figures[best][unit]
    if len(by_bot[best]) == 1:
        lasted = f"{ours.mean:.0f} {unit[:-1] if ours.mean == 1 else unit}"
        finding = f"With {best} bots, every game that was played lasted {lasted}."
    else:
        finding = f"With {best} bots, a game lasts {spelled(ours, '.2f')} {unit} on average."
    for bot in evidence.weaker[-1:]:
        if (theirs := figures[bot][unit]).low > ours.high or theirs.high < ours.low:
            more = "longer" if theirs.mean > ours.mean else "shorter"
            finding += f" Games of {bot} bots are {more}, at {spelled(theirs, '.2f')}."
    bands = _bands(by_bot[best], [length for each in by_bot.values() for length in each])
    spread = {
        bot: {
            f"{name} {unit}": intervals.rate(
                sum(n for at, n in each.items() if at in band), counts[bot].games, risk
            )
            for name, band in bands.items()
        }
        for bot, each in by_bot.items()
    }
    method = f"The picture has the share of games of each length, and the table the means. {_games(evidence)}"
    return Part("Length", finding, method, figures, best, ".2f", (spread, ".1%"))


def endings(evidence: Evidence) -> Part:
    """Say how games end, and which endings hardly occur."""
    best, risk = evidence.best, evidence.risk(len(evidence.game.endings))
    figures = {bot: each.counts.ending_rates(risk) for bot, each in evidence.by_bot.items()}
    ours = figures[best]
    usual = max(ours, key=lambda name: ours[name].mean)
    finding = f"With {best} bots, {spelled(ours[usual], '.1%')} of games end by {named([usual])}."
    if rare := [name for name, share in ours.items() if share.high < _RARE]:
        finding += f" Under {_RARE:.0%} end by {'each of ' * (len(rare) > 1)}{named(rare)}."
    if weak := [name for name in rare if any(figures[bot][name].low > _RARE for bot in evidence.weaker)]:
        finding += f" More end by {named(weak)} for weak bots only."
    return Part(
        "Endings", finding, f"The share of games with each ending. {_games(evidence)}", figures, best, ".1%"
    )


def leader(evidence: Evidence) -> Part:
    """Say whether a leader can be caught."""
    best, risk = evidence.best, evidence.risk(len(STAGES))
    rows = [f"after {stage:.0%}" for stage in STAGES]
    figures = {
        bot: {row: mean_of(wins, (0, 1), risk) for row, wins in zip(rows, each.leads.T, strict=True)}
        for bot, each in evidence.by_bot.items()
    }
    middle = rows[STAGES.index(0.5)]
    halfway, late = figures[best][middle], figures[best][rows[-1]]
    finding = (
        f"With {best} bots, whoever leads halfway goes on to win {spelled(halfway, '.1%')} of games, and "
        f"whoever leads {rows[-1]} of the game wins {spelled(late, '.1%')}."
    )
    if safer := [bot for bot in evidence.weaker if figures[bot][middle].low > halfway.high]:
        theirs = spelled(figures[safer[0]][middle], ".1%")
        finding += f" With {safer[0]} bots a halfway lead is safer, at {theirs}, {_weak(True)}."
    method = (
        f"How often the leader wins, by the share of the game's decisions that have been made. The leader "
        f"is the side with the best {evidence.score} in {PLAYOUTS} games that {judge(evidence.game)} bots "
        "play on from there, with the hidden cards as they lie. "
        f"Games: {evidence.games(lambda each: len(each.leads))}."
    )
    return Part("Catching the leader", finding, method, figures, best, ".1%")


def _side(team: str, seat: int) -> str:
    return f"team {team.removeprefix('team ')}" if team else f"seat {seat}"


def _ends(figures: Mapping[str, Estimate]) -> tuple[str, str]:
    ranked = sorted(figures, key=lambda row: figures[row].mean)
    return ranked[-1], ranked[0]


def _gap(figures: Mapping[str, Estimate], top: str, bottom: str) -> Estimate:
    first, second = figures[top], figures[bottom]
    return Estimate(first.mean - second.mean, first.low - second.high, first.high - second.low)


def _weak(is_refuted: bool) -> str:
    return f"which {'holds' if is_refuted else 'may hold'} for weak bots only"


def _games(evidence: Evidence) -> str:
    return f"Games: {evidence.games(lambda each: each.counts.games)}."


def _bands(histogram: Mapping[int, int], seen: list[int]) -> dict[str, range]:
    """Cut the usual lengths of `histogram` into equal bands, the outer ones reaching all that were `seen`."""
    often = [length for length, games in histogram.items() if 20 * games >= max(histogram.values())]
    width = (max(often) - min(often)) // (_BANDS - 2) + 1
    inner = range(min(often), max(often) + width + 1, width)
    edges = sorted({min(*seen, inner[0]), *inner, max(max(seen) + 1, inner[-1])})
    bands = map(range, edges, edges[1:])
    return {f"{band[0]} to {band[-1]}" if len(band) > 1 else str(band[0]): band for band in bands}
