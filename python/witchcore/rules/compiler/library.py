"""Python's built-in functions and methods, in the subset.

The compiler writes a call of one out as it does any other.

Nothing here runs. A name that ends in `_` is that of a built-in function, and `list_pop` is the method `pop`
of a list.
"""

from collections import Counter
from typing import Any

MISSING = object()


# The compiler has its own code for these four. They work on a container's list of items, within its length.


def item_at(container: Any, index: int) -> Any:
    """Read an item."""


def put_at(container: Any, index: int, item: Any) -> None:
    """Write an item."""


def push(container: Any, item: Any) -> None:
    """Add an item at the end."""


def drop_last(container: Any) -> None:
    """Take the last item away."""


def abs_(number: Any) -> Any:
    return -number if number < 0 else +number


def all_(items: Any) -> bool:
    for item in items:
        if not item:
            return False
    return True


def any_(items: Any) -> bool:
    for item in items:
        if item:
            return True
    return False


def chain_(*lists: Any) -> Any:
    for items in lists:
        yield from items


def combinations_(items: Any, r: int) -> Any:
    pool, places = [*items], [*range(r)]
    moved = 0 if r <= len(pool) else -1
    while moved >= 0:
        yield tuple([item_at(pool, place) for place in places])
        moved = r - 1
        while moved >= 0 and places[moved] == len(pool) - r + moved:
            moved -= 1
        if moved >= 0:
            for later in range(r - 1, moved - 1, -1):
                places[later] = places[moved] + 1 + later - moved


def divmod_(number: int, divisor: int) -> tuple[int, int]:
    return number // divisor, number % divisor


def enumerate_(items: Any, start: int = 0) -> Any:
    for item in items:
        yield start, item
        start += 1


def filter_(test: Any, items: Any) -> Any:
    for item in items:
        if item if test is None else test(item):
            yield item


def iter_(items: Any) -> Any:
    yield from items


def map_(function: Any, *lists: Any) -> Any:
    for items in zip(*lists, strict=False):
        yield function(*items)


def max_(items: Any, *, key: Any = None, default: Any = MISSING) -> Any:
    best: Any = MISSING
    highest: Any = MISSING
    for item in items:
        rank = item if key is None else key(item)
        if highest is MISSING or rank > highest:
            best, highest = item, rank
    return _found(best, default)


def min_(items: Any, *, key: Any = None, default: Any = MISSING) -> Any:
    best: Any = MISSING
    lowest: Any = MISSING
    for item in items:
        rank = item if key is None else key(item)
        if lowest is MISSING or rank < lowest:
            best, lowest = item, rank
    return _found(best, default)


def next_(items: Any, default: Any = MISSING) -> Any:
    for item in items:
        return item
    return _found(MISSING, default)


def _found(item: Any, default: Any) -> Any:
    if item is not MISSING:
        return item
    if default is MISSING:
        raise ValueError("there is no item to take. Test for that first, or give a default.")
    return default


def pairwise_(items: Any) -> Any:
    pool = [*items]
    for index in range(1, len(pool)):
        yield pool[index - 1], pool[index]


def reversed_(items: Any) -> Any:
    for index in range(len(items) - 1, -1, -1):
        yield items[index]


def sorted_(items: Any, *, key: Any = None, reverse: bool = False) -> Any:
    result = [*items]
    list_sort(result, key=key, reverse=reverse)
    return result


def sum_(items: Any, start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


def zip_(lists: Any, strict: bool) -> Any:
    lengths = [len(items) for items in lists]
    for index in range(min(lengths)):
        yield tuple([items[index] for items in lists])
    if strict and min(lengths) != max(lengths):
        raise ValueError("the lists of a strict zip differ in length.")


# Sequences


def length(items: Any) -> int:
    count = 0
    for _ in items:
        count += 1
    return count


def has_item(items: Any) -> bool:
    for _ in items:
        return True
    return False


def contains(items: Any, wanted: Any) -> bool:
    for item in items:
        if item == wanted:
            return True
    return False


def is_within(item: Any, start: int, stop: int) -> bool:
    return isinstance(item, int) and start <= item < stop


def equal_sequences(left: Any, right: Any) -> bool:
    if len(left) != len(right):
        return False
    for one, other in zip(left, right, strict=False):
        if one != other:
            return False
    return True


def precedes(left: Any, right: Any, or_equal: bool) -> Any:
    for one, other in zip(left, right, strict=False):
        if one != other:
            return one < other
    return len(left) <= len(right) if or_equal else len(left) < len(right)


def sliced(items: Any, start: Any, stop: Any, step: int) -> Any:
    size = len(items)
    first, last = (0, size) if step > 0 else (size - 1, -1)
    low, high = (first, last) if step > 0 else (last, first)
    if start is not None:
        first = min(max(start + size if start < 0 else start, low), high)
    if stop is not None:
        last = min(max(stop + size if stop < 0 else stop, low), high)
    for index in range(first, last, step):
        yield item_at(items, index)


def repeated(items: Any, times: int) -> Any:
    for _ in range(times):
        yield from items


def list_count(items: Any, wanted: Any) -> int:
    return sum(item == wanted for item in items)


def list_index(items: Any, wanted: Any) -> int:
    for index, item in enumerate(items):
        if item == wanted:
            return index
    raise ValueError("the item is not in the list. Test `in` first.")


def _position(items: Any, index: int) -> int:
    if index < 0:
        index += len(items)
    if not 0 <= index < len(items):
        raise IndexError("the list has no such item. Test its length first.")
    return index


def list_item(items: Any, index: int) -> Any:
    return item_at(items, _position(items, index))


def list_put(items: Any, index: int, item: Any) -> None:
    put_at(items, _position(items, index), item)


def list_append(items: Any, item: Any) -> None:
    push(items, item)


def list_extend(items: Any, more: Any) -> None:
    for item in list(more):
        push(items, item)


def list_insert(items: Any, index: int, item: Any) -> None:
    index = min(max(index + len(items) if index < 0 else index, 0), len(items))
    push(items, item)
    for place in range(len(items) - 1, index, -1):
        put_at(items, place, item_at(items, place - 1))
    put_at(items, index, item)


def list_pop(items: Any, index: int = -1) -> Any:
    index = _position(items, index)
    item = item_at(items, index)
    for place in range(index + 1, len(items)):
        put_at(items, place - 1, item_at(items, place))
    drop_last(items)
    return item


def list_remove(items: Any, item: Any) -> None:
    list_pop(items, list_index(items, item))


def list_reverse(items: Any) -> None:
    for index in range(len(items) // 2):
        items[index], items[~index] = items[~index], items[index]


def list_sort(items: Any, *, key: Any = None, reverse: bool = False) -> None:
    ranks = [item if key is None else key(item) for item in items]
    end = 1
    while end < len(items):
        place = end
        while place > 0 and (ranks[place - 1] < ranks[place] if reverse else ranks[place] < ranks[place - 1]):
            items[place - 1], items[place] = items[place], items[place - 1]
            ranks[place - 1], ranks[place] = ranks[place], ranks[place - 1]
            place -= 1
        end += 1


# Sets and dicts, which in play are lists without repeats


def equal_sets(left: Any, right: Any) -> bool:
    return len(left) == len(right) and is_subset(left, right, True)


def is_subset(left: Any, right: Any, or_equal: bool) -> bool:
    return all(item in right for item in left) and (or_equal or len(left) < len(right))


def set_add(items: Any, item: Any) -> None:
    if item not in items:
        push(items, item)


def set_discard(items: Any, item: Any) -> None:
    if item in items:
        list_remove(items, item)


def set_remove(items: Any, item: Any) -> None:
    list_remove(items, item)


def set_update(items: Any, more: Any) -> None:
    for item in more:
        set_add(items, item)


def set_or(left: Any, right: Any) -> Any:
    return {*left, *right}


def set_and(left: Any, right: Any) -> Any:
    return {item for item in left if item in right}


def set_sub(left: Any, right: Any) -> Any:
    return {item for item in left if item not in right}


def set_xor(left: Any, right: Any) -> Any:
    return set_or(set_sub(left, right), set_sub(right, left))


def set_issubset(items: Any, others: Any) -> bool:
    return is_subset(items, [*others], True)


def set_isdisjoint(items: Any, others: Any) -> bool:
    return not any(item in items for item in others)


def set_difference_update(items: Any, others: Any) -> None:
    for item in [*others]:
        set_discard(items, item)


def set_intersection_update(items: Any, others: Any) -> None:
    set_difference_update(items, set_sub(items, [*others]))


def equal_dicts(left: Any, right: Any) -> bool:
    if isinstance(left, Counter) and isinstance(right, Counter):
        return all(left[key] == right[key] for key in chain_(left, right))
    return len(left) == len(right) and all(
        key in right and right[key] == value for key, value in left.items()
    )


def dict_item(mapping: Any, wanted: Any) -> Any:
    for key, value in mapping.items():
        if key == wanted:
            return value
    if isinstance(mapping, Counter):
        return 0
    raise KeyError("the dict has no such key. Test `in` first.")


def dict_put(mapping: Any, wanted: Any, value: Any) -> None:
    for index in range(len(mapping)):
        if item_at(mapping, index)[0] == wanted:
            put_at(mapping, index, (wanted, value))
            return
    push(mapping, (wanted, value))


def dict_get(mapping: Any, key: Any, default: Any = None) -> Any:
    return mapping[key] if key in mapping else default


def dict_pop(mapping: Any, key: Any, default: Any = MISSING) -> Any:
    if key not in mapping:
        return _found(MISSING, default)
    return list_pop(mapping, list_index(mapping, key))[1]


def dict_setdefault(mapping: Any, key: Any, default: Any = None) -> Any:
    if key not in mapping:
        mapping[key] = default
    return mapping[key]


def dict_update(mapping: Any, more: Any) -> None:
    for key, value in dict(more).items():
        mapping[key] = value


def dict_or(left: Any, right: Any) -> Any:
    if isinstance(left, Counter) and isinstance(right, Counter):
        return _combined(left, right, max)
    return {**left, **right}


def dict_fromkeys(keys: Any, value: Any = None) -> Any:
    return {key: value for key in keys}


def delete(container: Any, key: Any) -> None:
    if not isinstance(container, Counter) or key in container:
        container.pop(key)


# Counters


def counted(items: Any) -> Any:
    counts: Any = Counter()
    counter_update(counts, items)
    return counts


def counted_cards(cards: Any) -> Any:
    """Unlike a tally, each count has a bound, and so can go into the name of a move."""
    counts: Any = Counter()
    for card in cards:
        counts[card] = cards.count(card)
    return counts


def counter_update(counts: Any, items: Any) -> None:
    for item in () if items is None else items:
        counts[item] += items[item] if isinstance(items, dict) else 1


def counter_subtract(counts: Any, items: Any) -> None:
    for item in () if items is None else items:
        counts[item] -= items[item] if isinstance(items, dict) else 1


def counter_total(counts: Any) -> Any:
    return sum(counts.values())


def counter_most_common(counts: Any, n: Any = None) -> Any:
    return sorted(counts.items(), key=lambda pair: pair[1], reverse=True)[:n]


def _require_counters(left: Any, right: Any) -> None:
    if not isinstance(left, Counter) or not isinstance(right, Counter):
        raise TypeError("this operator works on two Counters, and not on a plain dict.")


def _combined(left: Any, right: Any, count_of: Any) -> Any:
    _require_counters(left, right)
    counts: Any = Counter()
    for key in chain_(left, right):
        if (count := count_of(left[key], right[key])) > 0:
            counts[key] = count
    return counts


def dict_add(left: Any, right: Any) -> Any:
    return _combined(left, right, lambda one, other: one + other)


def dict_sub(left: Any, right: Any) -> Any:
    return _combined(left, right, lambda one, other: one - other)


def dict_and(left: Any, right: Any) -> Any:
    return _combined(left, right, min)


def is_contained(left: Any, right: Any, or_equal: bool) -> Any:
    _require_counters(left, right)
    return all(left[key] <= right[key] for key in chain_(left, right)) and (or_equal or left != right)


def signed(value: Any, is_negated: bool) -> Any:
    zero: Any = Counter() if isinstance(value, Counter) else 0
    return zero - value if is_negated else value + zero
