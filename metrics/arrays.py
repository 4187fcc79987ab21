"""Array types, and the checks that turn a caller's sequences into them."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from metrics.errors import InputError

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]


def refuse_where(wrong: Mask, values: NDArray[Any], name: str, expected: str) -> None:
    if wrong.any():
        place = np.argwhere(wrong)[0]
        raise InputError(f"'{name}' must hold {expected}, but position {place[0]} holds {values[tuple(place)]}.")


def numbers(values: ArrayLike, name: str, rows: int | None = None, dimensions: int = 1) -> Floats:
    """Finite numbers, one entry for each row."""
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"'{name}' must hold numbers only.") from error
    check_shape(array, name, rows, dimensions)
    refuse_where(~np.isfinite(array), array, name, "finite numbers (leave out rows with a missing value first)")
    return array


def check_shape(array: NDArray[Any], name: str, rows: int | None, dimensions: int = 1) -> None:
    if array.ndim != dimensions:
        raise InputError(f"'{name}' must have {dimensions} dimension(s), not {array.ndim}.")
    if not len(array):
        raise InputError(f"'{name}' has no rows.")
    if rows is not None and len(array) != rows:
        raise InputError(f"'{name}' has {len(array)} rows where {rows} are needed.")


def non_negative(values: ArrayLike, name: str, rows: int | None = None) -> Floats:
    array = numbers(values, name, rows)
    refuse_where(array < 0, array, name, "numbers of 0 or more")
    return array


def codes(values: ArrayLike, name: str, rows: int) -> Ints:
    """Labels of any type as the numbers 0, 1, 2 and so on."""
    array = np.asarray(values)
    check_shape(array, name, rows)
    missing = array != array
    if array.dtype == object:
        missing |= [label is None for label in array]
    refuse_where(missing, array, name, "a label in every row")
    return np.unique(array.astype(str) if array.dtype == object else array, return_inverse=True)[1]


def dot(first: NDArray[Any], second: NDArray[Any]) -> np.float64:
    """A sum of products that stays on one thread: waking BLAS's threads costs more than the sum."""
    return np.einsum("i,i", first, second)


def from_the_top(values: Floats) -> Floats:
    """For each position, the sum of it and all after it; one closing zero follows."""
    sums = np.zeros(len(values) + 1)
    np.cumsum(values[::-1], out=sums[-2::-1])
    return sums


def from_the_bottom(values: NDArray[Any]) -> Floats:
    """For each position, the sum of all before it; the grand total follows."""
    sums = np.zeros(len(values) + 1)
    np.cumsum(values, out=sums[1:])
    return sums


def share(part: Any, whole: Any) -> Floats:
    """Element-wise part / whole, and 0 where the whole is 0: for terms that then carry no weight."""
    return np.divide(part, whole, out=np.zeros(np.broadcast(part, whole).shape), where=whole != 0)


def rows_of_groups(group: Ints, groups: int) -> list[Ints]:
    """The row numbers of each group, in one pass however many groups there are."""
    order = np.argsort(group.astype(np.min_scalar_type(groups)), kind="stable")
    return np.split(order, np.cumsum(np.bincount(group, minlength=groups))[:-1])
