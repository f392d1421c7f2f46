"""Axes with round ticks, and the mapping from values to a plot's pixels."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...core.maths import Matrix
from ...json_text import to_json
from ..printing import numbers

_HUGE = 1e300
_DIGIT_WIDTH = 6


def clamp(values: ArrayLike, low: float = -_HUGE, high: float = _HUGE) -> Matrix:
    """Values that can be drawn: an overflow far from the examples must not spoil the plot. NaN becomes `low`."""
    return np.asarray(np.fmin(np.fmax(values, low), high))


def path_through(points: Matrix) -> str:
    """An SVG path through rows of x and y."""
    return "M" + to_json(points.round(1).ravel())[1:-1].decode()


def dots_at(points: Matrix) -> str:
    """An SVG path of zero-length strokes, which round caps turn into dots."""
    pairs = to_json(points.round(1)).decode()
    return f"M{pairs[2:-2].replace('],[', 'h0M')}h0"


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: tuple[float, ...]

    @classmethod
    def around(cls, values: ArrayLike) -> "Axis":
        """A range a little wider than the values. It moves in steps, so that it holds still during small changes."""
        known = clamp(values)
        low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)
        if high - low <= 1e-9 * max(abs(low), abs(high), 1e-200):
            low, high = low - max(abs(low) / 2, 1), high + max(abs(high) / 2, 1)
        power = 10.0 ** math.floor(math.log10((high - low) / 4))
        step = next(factor * power for factor in (1, 2, 5, 10) if (high - low) / (factor * power) <= 4.5)
        first, last = math.floor(4 * low / step - 0.5) / 4, math.ceil(4 * high / step + 0.5) / 4
        ticks = tuple(float(f"{n * step:.12g}") for n in range(math.ceil(first), math.floor(last) + 1))
        return cls(first * step, last * step, ticks)

    def fraction(self, values: ArrayLike) -> Matrix:
        """How far along the axis each value lies, from 0 to 1."""
        return (clamp(values, self.low, self.high) - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Plot:
    """A plotting area whose top left corner is the origin of its pixels."""

    x: Axis
    y: Axis
    width: int = 180
    height: int = 180

    def pixels(self, x: ArrayLike, y: ArrayLike) -> list[list[float]]:
        rounded: list[list[float]] = self.points(x, y).round(1).tolist()
        return rounded

    def line(self, x: ArrayLike, y: ArrayLike) -> str:
        return path_through(self.points(x, y))

    def points(self, x: ArrayLike, y: ArrayLike) -> Matrix:
        return np.array([self.x.fraction(x) * self.width, (1 - self.y.fraction(y)) * self.height]).T

    @property
    def extra_margin(self) -> int:
        """What long numbers on the vertical axis need on the left, beyond the room for three characters."""
        return _DIGIT_WIDTH * max([0, *(len(numbers.tick(value)) - 3 for value in self.y.ticks)])

    @property
    def x_ticks(self) -> list[tuple[float, float]]:
        return [
            (tick, round((tick - self.x.low) / (self.x.high - self.x.low) * self.width, 1)) for tick in self.x.ticks
        ]

    @property
    def y_ticks(self) -> list[tuple[float, float]]:
        return [
            (tick, round((self.y.high - tick) / (self.y.high - self.y.low) * self.height, 1)) for tick in self.y.ticks
        ]
