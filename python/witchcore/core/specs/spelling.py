"""Which spellings of a name count as the same."""

import re

# Besides spaces and underscores: apostrophes, straight, curly or typed as accents, and hyphens and dashes.
_IGNORED = re.compile(r"[\s_:'`\u00b4\u2018\u2019\u02bc\-\u2010-\u2015]+")


def folded(name: str) -> str:
    """Give a form that `Begging Monk` shares with `begging_monk`, and `&` with `and`."""
    # No name is near this long, so a huge one need not be copied to find that it matches none.
    if len(name) > 200:
        return name
    return _IGNORED.sub("", name.casefold().replace("&", "and"))
