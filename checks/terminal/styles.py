"""Colours and emphasis, from SGR sequences. Every colour becomes one of sixteen, so a page needs only classes."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any


@dataclass(frozen=True)
class Style:
    foreground: int | None = None  # 0 to 7: black, red, green, yellow, blue, magenta, cyan, white. 8 to 15: bright.
    background: int | None = None
    bold: bool = False
    dim: bool = False
    italic: bool = False
    underline: bool = False
    inverse: bool = False
    strike: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        """As in `("fg-1", "bold")`: a fixed vocabulary, safe as CSS classes."""
        colours = (("fg", self.foreground), ("bg", self.background))
        return (
            *(f"{layer}-{colour}" for layer, colour in colours if colour is not None),
            *(name for name in ("bold", "dim", "italic", "underline", "inverse", "strike") if getattr(self, name)),
        )


# Conceal (8) is left out on purpose: output can't hide itself.
_CHANGES: dict[int, dict[str, Any]] = {
    1: {"bold": True},
    2: {"dim": True},
    3: {"italic": True},
    4: {"underline": True},
    7: {"inverse": True},
    9: {"strike": True},
    22: {"bold": False, "dim": False},
    23: {"italic": False},
    24: {"underline": False},
    27: {"inverse": False},
    29: {"strike": False},
    39: {"foreground": None},
    49: {"background": None},
    **{base + n: {"foreground": bright + n} for base, bright in ((30, 0), (90, 8)) for n in range(8)},
    **{base + n: {"background": bright + n} for base, bright in ((40, 0), (100, 8)) for n in range(8)},
}
_EXTENDED = {38: "foreground", 48: "background", 58: ""}  # 58 colours the underline, and only its length matters.


@lru_cache(maxsize=4096)
def restyled(style: Style, parameters: str) -> Style:
    """`style` after `ESC [ parameters m`."""
    codes = [int(code) if code.isdecimal() else 0 for code in _flattened(parameters)]
    while codes:
        code = codes.pop(0)
        change = _CHANGES.get(code, {})
        if code in _EXTENDED:
            length = 2 if codes[:1] == [5] else 4
            colour, codes = _colour(codes[1:length]), codes[length:]
            change = {_EXTENDED[code]: colour} if _EXTENDED[code] else {}
        style = replace(style, **change) if code else Style()
    return style


def _flattened(parameters: str) -> list[str]:
    """`38:2::1:2:3` means `38;2;1;2;3`, but the 3 of `4:3` is a kind of underline, not italics."""
    codes = []
    for parameter in parameters.replace("::", ":").split(";"):
        parts = parameter.split(":")
        codes += ["24" if parts == ["4", "0"] else "4"] if parts[0] == "4" else parts
    return codes


def _colour(values: list[int]) -> int | None:
    if len(values) == 3:
        return _nearest(*values)
    if len(values) != 1 or values[0] > 255:
        return None
    index = values[0]
    if index < 16:
        return index
    if index >= 232:
        return _nearest(*[8 + (index - 232) * 10] * 3)
    return _nearest(*(51 * ((index - 16) // step % 6) for step in (36, 6, 1)))


def _nearest(red: int, green: int, blue: int) -> int:
    high, low = max(red, green, blue), min(red, green, blue)
    if high - low < 40:
        return (0, 8, 7, 15)[min(high // 64, 3)]
    hue = sum(bit for bit, value in ((1, red), (2, green), (4, blue)) if value > (high + low) / 2)
    return hue + (8 if high > 220 else 0)
