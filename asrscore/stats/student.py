"""Student's t distribution. SciPy has it, but would triple the start-up time and is compiled."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

_POINTS = 64
# Beyond this the distribution is normal to the precision shown.
_MAX_DEGREES = 5_000
_SIMPSON = np.array([1, *[4, 2] * (_POINTS // 2 - 1), 4, 1]) / (3 * _POINTS)
_log_gamma = np.vectorize(math.lgamma, otypes=[float])


def _scale(degrees: Floats) -> Floats:
    return np.asarray(2 / math.sqrt(math.pi) * np.exp(_log_gamma((degrees + 1) / 2) - _log_gamma(degrees / 2)))


def two_sided_tail(t: ArrayLike, degrees: ArrayLike) -> Floats:
    """P(|T| > t), as the integral of cos^(degrees - 1) from the angle atan(t / sqrt(degrees))."""
    degrees = np.clip(np.asarray(degrees, dtype=float), 1, _MAX_DEGREES)
    start = np.arctan(np.abs(np.asarray(t, dtype=float)) / np.sqrt(degrees))
    # The integrand has all but vanished this far past its start.
    width = np.minimum(np.pi / 2 - start, 20 / np.maximum(3 * np.sqrt(degrees), (degrees - 1) * np.tan(start)))
    angles = start[..., None] + width[..., None] * np.linspace(0, 1, _POINTS + 1)
    heights = np.maximum(np.cos(angles), 0) ** (degrees[..., None] - 1)
    return np.asarray(np.clip(_scale(degrees) * width * (heights @ _SIMPSON), 0, 1))


def critical_value(tail: float, degrees: ArrayLike) -> Floats:
    """The t whose two-sided tail is `tail`, by Newton's method on the angle."""
    degrees = np.clip(np.asarray(degrees, dtype=float), 1, _MAX_DEGREES)
    angle, scale = np.zeros_like(degrees), _scale(degrees)
    for _ in range(8):
        angle = angle + (two_sided_tail(np.sqrt(degrees) * np.tan(angle), degrees) - tail) / (
            scale * np.cos(angle) ** (degrees - 1)
        )
    return np.asarray(np.sqrt(degrees) * np.tan(angle))
