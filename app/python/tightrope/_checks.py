"""Turns arguments into what the engine takes. Each refusal is a ValueError that names one."""

from __future__ import annotations

import math
import numbers
import os
import warnings
from typing import Any, Iterable, Optional, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Path = Union[str, "os.PathLike[str]"]
Limits = tuple[int, Optional[float]]

LARGEST_INT = 2**31 - 1
LARGEST_SCORE = 1e290


def numeric(name: str, value: ArrayLike) -> NDArray[Any]:
    """An array of real numbers, of any type and layout."""
    if isinstance(value, np.ma.MaskedArray) and np.any(value.mask):
        raise ValueError(f"{name} has masked entries; fill them in first")
    try:
        array = np.asarray(value)
        if array.dtype == object:
            array = array.astype(np.float64)
    except (TypeError, ValueError, OverflowError, RuntimeError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}")
    return array


def require(name: str, array: NDArray[Any], holds: NDArray[np.bool_], wanted: str) -> None:
    """Refuses the first entry for which `holds` is false."""
    if not holds.all():
        place = tuple(int(index) for index in np.argwhere(~holds)[0])
        entry = f"{name}{list(place)}" if place else name
        raise ValueError(f"{entry} is {array[place]}, and must be {wanted}")


def require_shape(name: str, array: Any, *shapes: tuple[int | str, ...]) -> None:
    """A letter in a shape stands for any length."""
    for shape in shapes:
        if len(shape) == len(array.shape) and all(
            isinstance(wanted, str) or wanted == length
            for wanted, length in zip(shape, array.shape)
        ):
            return
    listed = " or ".join(dict.fromkeys(str(shape).replace("'", "") for shape in shapes))
    raise ValueError(f"{name} must have the shape {listed}, not {array.shape}")


def _doubles(name: str, value: ArrayLike) -> Floats:
    return np.require(numeric(name, value), np.float64, ["C", "A"])


def finite(name: str, value: ArrayLike) -> Floats:
    array = _doubles(name, value)
    require(name, array, np.isfinite(array), "a finite number, not NaN or infinity")
    return array


def scores(name: str, value: ArrayLike) -> Floats:
    array = _doubles(name, value)
    if array.size and not -LARGEST_SCORE <= array.min() <= array.max() <= LARGEST_SCORE:
        allowed = (np.abs(array) <= LARGEST_SCORE) | (array == -math.inf)
        require(name, array, allowed, "-inf or a number between -1e290 and 1e290")
    return array


def integers(name: str, value: ArrayLike, least: int, most: ArrayLike) -> NDArray[Any]:
    """A checked copy, which no other thread can change, in the type that it came in."""
    array = numeric(name, value).copy()
    if array.dtype.kind == "f":
        require(name, array, np.isfinite(array) & (array == np.floor(array)), "a whole number")
    inside = (array >= least) & (array <= np.asarray(most))
    if not inside.all():
        limit = np.broadcast_to(most, array.shape)[tuple(np.argwhere(~inside)[0])]
        wanted = f"from {least} to {limit}" if limit >= least else "an index, but there is none"
        require(name, array, inside, wanted)
    return array


def indices(name: str, value: ArrayLike, count: ArrayLike) -> Ints:
    """Each is at least 0 and below `count`."""
    return integers(name, value, 0, np.asarray(count) - 1).astype(np.int32, copy=False)


def scopes(name: str, value: ArrayLike, variables: int, *shapes: tuple[int | str, ...]) -> Ints:
    """Distinct variables along the last axis."""
    array = indices(name, value, variables)
    require_shape(name, array, *shapes)
    ordered = np.sort(array, axis=-1)
    repeats = ordered[..., 1:] == ordered[..., :-1]
    if repeats.any():
        *row, column = (int(index) for index in np.argwhere(repeats)[0])
        raise ValueError(f"{name}{row or ''} names variable {ordered[(*row, column)]} twice")
    return array


def edges(name: str, value: ArrayLike, variables: int) -> Ints:
    array = numeric(name, value)
    return scopes(name, array.reshape(0, 2) if array.shape == (0,) else array, variables, ("m", 2))


def whole(name: str, value: Any, least: int, most: int = LARGEST_INT) -> int:
    if not isinstance(value, numbers.Integral) or not least <= int(value) <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return int(value)


def number(name: str, value: Any, least: float, most: float = math.inf) -> float:
    if not isinstance(value, numbers.Real) or not least <= float(value) <= most:
        wanted = f"from {least:g} to {most:g}" if most < math.inf else f"of at least {least:g}"
        raise ValueError(f"{name} must be a number {wanted}, not {value!r}")
    return float(value)


def chance(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real) or not 0 < float(value) < 1:
        raise ValueError(f"{name} must be a number between 0 and 1, not {value!r}")
    return float(value)


def choice(name: str, value: Any, choices: Iterable[str | None]) -> None:
    choices = list(choices)
    if not (value is None or isinstance(value, str)) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{name} must be a string, not {value!r}")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise ValueError(f"{name} must be valid Unicode, not {value!r}") from None
    return value


def path(name: str, value: Any) -> bytes:
    if not isinstance(value, (str, bytes, os.PathLike)) or not os.fspath(value):
        raise ValueError(f"{name} must be the path of a file, not {value!r}")
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise ValueError(f"{name} holds a zero byte")
    return encoded


def existing_path(name: str, value: Any) -> bytes:
    """Raises FileNotFoundError, as open() would."""
    encoded = path(name, value)
    os.stat(value)
    return encoded


def limits(threads: int | None, time_limit: float | None = None) -> Limits:
    return (
        0 if threads is None else whole("threads", threads, 1),
        None if time_limit is None else number("time_limit", time_limit, 0),
    )


def warn(messages: Iterable[str]) -> None:
    """On behalf of a public function, so that the warning points at its caller."""
    for message in messages:
        warnings.warn(message, stacklevel=3)
