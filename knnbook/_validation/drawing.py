"""What the plots are given. Matplotlib would leave out or misplace what these refuse."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from .cells import Cells
from .targets import as_targets


def as_points(X: Any, y: Any) -> tuple[NDArray, NDArray]:
    """Rows of two numbers, and a label for each."""
    cells = Cells(X, "X")
    if cells.array.shape[1:] != (2,):
        raise ValueError(f"This plot needs two columns, but X has shape {cells.array.shape}.")
    return cells.numbers(), as_targets(y, len(cells.array), "y", regression=False).ravel()


def as_values(**columns: Any) -> list[NDArray]:
    """Columns of numbers, all of one length."""
    values = [Cells(column, name).numbers().ravel() for name, column in columns.items()]
    if len({len(column) for column in values}) > 1:
        sizes = " and ".join(f"{name} has {len(v)}" for name, v in zip(columns, values))
        raise ValueError(f"This plot needs one number of each for every row, but {sizes}.")
    return values


def as_text(name: Any) -> str:
    """Matplotlib reads dollar signs as a formula, and hides a label that starts with "_"."""
    return " " * str(name).startswith("_") + str(name).replace("$", r"\$")


def as_names(names: Any, classes: list[Any], most: int) -> list[str]:
    """What the legend calls each class."""
    if len(classes) > most:
        raise ValueError(f"A plot can tell {most} classes apart, but there are {len(classes)}.")
    if not isinstance(names, Mapping):
        listed = classes if names is None else list(names)
        names = dict(zip(classes, listed) if len(listed) == len(classes) else enumerate(listed))
    if set(classes) - names.keys():
        raise ValueError(f"names needs one name for each of the classes {classes}.")
    return [as_text(names[label]) for label in classes]
