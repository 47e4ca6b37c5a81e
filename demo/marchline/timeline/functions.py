"""The functions that expressions can call. A value is a float, or a tuple of them for a vector.

Most also take an array in place of a float, with a number for each of a layer's copies.
`arrays.py` has stand-ins for the rest.
"""

import inspect
import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from marchline.glsl import Value
from marchline.srgb import to_linear
from marchline.timeline.colors import from_perceptual, to_perceptual


def componentwise(function: Callable[..., float], *arguments: Value) -> Value:
    """Apply a function of numbers to vectors, as GLSL does."""
    if tuple not in map(type, arguments):
        return function(*arguments)
    size, *others = {len(argument) for argument in arguments if type(argument) is tuple}
    if others:
        raise TypeError(f"it mixes vectors of {size} and {others[0]} numbers")
    return tuple(map(function, *[a if type(a) is tuple else (a,) * size for a in arguments]))


def vec(*parts: Value) -> tuple[float, ...]:
    return tuple([x for part in parts for x in (part if type(part) is tuple else (part * 1.0,))])


def _sized(size: int, *parts: Value) -> tuple[float, ...]:
    vector = vec(*parts)
    if len(vector) not in (1, size):
        raise TypeError(f"vec{size}() takes 1 or {size} numbers")
    return vector * (size // len(vector))


def component(vector: tuple[float, ...], index: float) -> float:
    if type(vector) is not tuple or not 0 <= index < len(vector):
        raise TypeError(f"it has no component {index:g} to take")
    return vector[int(index)]


def floor(x: float) -> float:
    return x // 1.0


def ceil(x: float) -> float:
    return -floor(-x)


def nearest(x: float) -> float:
    return floor(x + 0.5)


def fract(x: float) -> float:
    return x % 1.0


def mod(x: float, period: float) -> float:
    return x % period


def sign(x: float) -> float:
    return float((x > 0) - (x < 0))


def atan(y: float, x: float = 1.0) -> float:
    return math.atan2(y, x)


def least(a: float, b: float, *others: float) -> float:
    return min(a, b, *others)


def most(a: float, b: float, *others: float) -> float:
    return max(a, b, *others)


def clamp(x: Value, low: Value = 0.0, high: Value = 1.0) -> float:
    if np.ndarray in (type(x), type(low), type(high)):
        return np.minimum(np.maximum(x, low), high)
    return min(max(x, low), high)


def mix(a: float, b: float, share: float) -> float:
    return a + (b - a) * share


def step(edge: float, x: float) -> float:
    return (x >= edge) * 1.0


def smoothstep(low: float, high: float, x: float) -> float:
    x = clamp((x - low) / (high - low))
    return x * x * (3 - 2 * x)


def remap(x: float, low: float, high: float, new_low: float, new_high: float) -> float:
    return mix(new_low, new_high, clamp((x - low) / (high - low)))


def triangle(x: float) -> float:
    return 1 - abs(2 * fract(x) - 1)


def pulse(beat: float, every: float = 1.0, decay: float = 4.0, offset: float = 0.0) -> float:
    """1 on every so many beats, then dying away. Expressions leave out `beat`."""
    return (beat >= offset) * math.e ** (-decay * ((beat - offset) % every))


def hashed(x: float, seed: float = 0.0) -> float:
    """A number from 0 to 1 for each whole number, the same on every machine (SplitMix64)."""
    if isinstance(x + seed, np.ndarray | np.generic):
        with np.errstate(all="ignore"):  # the integers are meant to wrap round
            given = np.floor(x), np.rint(seed * 1000)
            mixed = _split_mix(*[np.asarray(v).astype(np.int64).view(np.uint64) for v in given])
            return mixed + 0 * (x + seed)  # NaN where either is not finite
    return _split_mix(math.floor(x), round(seed * 1000))


def _split_mix(whole: Value, stream: Value) -> float:
    mask = 2**64 - 1
    bits = (whole + stream * 0x632BE59BD9B4E019 + 1) * 0x9E3779B97F4A7C15 & mask
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ bits >> shift) * factor & mask
    return (bits >> 11) / 2**53


def noise(x: float, seed: float = 0.0) -> float:
    """Wanders smoothly between -1 and 1, turning about once for each unit of x."""
    cell, share = divmod(x, 1.0)
    share *= share * (3 - 2 * share)
    return 2 * mix(hashed(cell, seed), hashed(cell + 1, seed), share) - 1


def pick(index: float, first: float, *others: float) -> float:
    """A step sequencer: the choice numbered `index` from 0, going round again after the last."""
    return (first, *others)[math.floor(index) % (1 + len(others))]


def length(vector: Value) -> float:
    return dot(vector, vector) ** 0.5


def normalize(vector: Value) -> tuple[float, ...]:
    size = length(vector)
    return tuple([x / size for x in vec(vector)])


def dot(a: Value, b: Value) -> float:
    return sum(vec(componentwise(lambda x, y: x * y, a, b)))


def cross(a: Value, b: Value) -> tuple[float, float, float]:
    (ax, ay, az), (bx, by, bz) = _sized(3, a), _sized(3, b)
    return ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx


def hsv(hue: float, saturation: float = 1.0, value: float = 1.0) -> tuple[float, ...]:
    pure = [clamp(abs((6 * hue + phase) % 6 - 3) - 1) for phase in (0, 4, 2)]
    return tuple([to_linear(value * mix(1, part, clamp(saturation))) for part in pure])


def blend(a: Value, b: Value, share: float) -> tuple[float, ...]:
    """Mixes two colours as keys do."""
    ends = to_perceptual(_sized(3, a)), to_perceptual(_sized(3, b))
    return from_perceptual(componentwise(mix, *ends, share))


_FROM_MATH = "sin cos tan asin acos atan2 sinh cosh tanh sqrt exp exp2 log log2 log10 pow"
_OF_NUMBERS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in [*_FROM_MATH.split(), "radians", "degrees"]},
    **{f.__name__: f for f in (abs, floor, ceil, fract, mod, sign, atan, clamp, mix)},
    **{f.__name__: f for f in (step, smoothstep, remap, triangle, pulse, noise, pick)},
    "min": least,
    "max": most,
    "round": nearest,
    "hash": hashed,
}
FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: partial(componentwise, function) for name, function in _OF_NUMBERS.items()},
    **{f"vec{size}": partial(_sized, size) for size in (2, 3, 4)},
    **{f.__name__: f for f in (length, normalize, dot, cross, hsv, blend)},
}
CONSTANTS = {"pi": math.pi, "tau": math.tau, "e": math.e, "true": 1.0, "false": 0.0}


@cache
def misuse(name: str, count: int) -> str | None:
    """How to call a function, if it cannot take so many arguments."""
    try:
        signature = inspect.signature(_OF_NUMBERS.get(name, FUNCTIONS[name]))
        signature.bind(*range(count))
    except ValueError:  # math.log has no signature
        pass
    except TypeError:
        return f"{name}({', '.join(list(signature.parameters)[name == 'pulse' :])})"
    return None
