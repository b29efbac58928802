"""Options and cards as they are checked, before any engine is made for them."""

import witchcore as wc
from witchcore.core import specs

SPECS = {name: wc.load(name).spec for name in wc.games()}


def find(name):
    return wc.load(name).spec


def resolve(name, /, cards=None, **options):
    return specs.resolve(SPECS.get(name) or find(name), cards, options)


def to_toml(setup):
    return specs.to_toml(SPECS[setup.name], setup)
