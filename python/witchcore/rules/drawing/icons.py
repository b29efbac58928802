"""Small drawings, each in a square from 0 to 24. Things differ in shape as well as in colour."""

from witchcore.rules.drawing.shapes import GOLD, INK, element, remembered


def shape(path: str, fill: str) -> str:
    """Give a filled part of an icon."""
    return element("path", d=path, fill=fill)


def line(path: str, color: str = INK, width: float = 1) -> str:
    """Give a stroke of an icon."""
    return element("path", d=path, fill="none", stroke=color, stroke_width=width)


def circle(x: float, y: float, radius: float) -> str:
    """Give the path of a circle."""
    half = f"a{radius:g} {radius:g} 0 1 0"
    return f"M{x - radius:g} {y:g}{half} {2 * radius:g} 0{half} {-2 * radius:g} 0z"


@remembered
def placed(icon: str, x: float, y: float, size: float, *, opacity: float | None = None) -> str:
    """Give `icon` with its centre at `x` and `y`."""
    transform = f"translate({x - size / 2:g} {y - size / 2:g}) scale({size / 24:.3g})"
    return element("g", icon, transform=transform, stroke=INK, opacity=opacity)


@remembered
def cauldron(color: str) -> str:
    """Give a pot on two feet."""
    return (
        shape(circle(9, 4, 1.8) + circle(14.5, 3.2, 1.3), "#9be37f")
        + shape("M6 19l-1.5 4h3l1.5-3M18 19l1.5 4h-3l-1.5-3", color)
        + shape("M5 9c-5 6-1 12.5 7 12.5s12-6.5 7-12.5z", color)
        + shape("M3 7h18v3h-18z", color)
    )


def drop(color: str) -> str:
    """Give a drop."""
    return shape("M12 2c3 5 7 9 7 13a7 7 0 0 1-14 0c0-4 4-8 7-13z", color) + line("M8 15q0 3 3 4", "#fff")


def hat(color: str) -> str:
    """Give a pointed hat with a bent tip."""
    return (
        shape("M1 19q11-6 22 0q-11 5-22 0z", color)
        + shape("M6.5 18l4-13 8-3-4 5 3 11q-5.5 2-11 0z", color)
        + shape("M7.4 15q4.6 1.6 9.3 0l.8 3q-5.5 2-11 0z", GOLD)
    )


def star(color: str = GOLD) -> str:
    """Give a star with five points."""
    return shape("M12 2l3 6.7 7.3.8-5.5 4.9 1.6 7.2-6.4-3.7-6.4 3.7 1.6-7.2-5.5-4.9 7.3-.8z", color)


MOON = shape("M15 3a9.5 9.5 0 1 0 6.5 13a8 8 0 0 1-6.5-13z", "#cdb8f5")
LEAF = shape("M4 20c-2-11 6-17 17-17c0 11-6 19-17 17z", "#58b04c") + line("M2 22l14-14M8 16v-5M11 13h5")
MASK = shape(
    "M1 8q5-3 11 0q6-3 11 0q0 10-7 9l-4-2.5-4 2.5q-7 1-7-9zM4.5 11q2 4 5.5 1.5q-2-3-5.5-1.5z"
    "M19.5 11q-3.5-1.5-5.5 1.5q3.5 2.5 5.5-1.5z",
    "#45405a",
)
CRYSTAL_BALL = (
    shape("M8 17l-3 5h14l-3-5z", "#8a5a33")
    + shape(circle(12, 10, 8), "#b9a2f2")
    + line("M7 10q0-4.5 5-5", "#fff", 1.5)
)
WAND = line("M3 21l11-11", INK, 2.5) + shape("M16 1l2 5 5 2-5 2-2 5-2-5-5-2 5-2z", GOLD)


class Icons(dict[str, str]):
    """Icons by name. What house rules add has none of its own, and gets the moon."""

    def __missing__(self, name: str) -> str:
        return MOON
