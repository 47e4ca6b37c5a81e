"""sRGB's transfer function, for a number or an array of them."""

from typing import Any, TypeVar

from numpy.typing import NDArray

Numbers = TypeVar("Numbers", float, NDArray[Any])


def to_linear(code: Numbers) -> Numbers:
    curved = (abs(code + 0.055) / 1.055) ** 2.4
    return (code <= 0.04045) * code / 12.92 + (code > 0.04045) * curved


def to_srgb(light: Numbers) -> Numbers:
    curved = 1.055 * abs(light) ** (1 / 2.4) - 0.055
    return (light <= 0.0031308) * light * 12.92 + (light > 0.0031308) * curved
