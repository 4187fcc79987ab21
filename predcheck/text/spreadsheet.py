"""Tables as CSV that a spreadsheet cannot mistake for formulas."""

import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"(?![-+]?[\d.]+([eE][-+]?\d+)?$)\s*[-+=@]|[\t\r]")


def _as_text(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def to_csv(table: "pd.DataFrame") -> str:
    """Text that a spreadsheet would run, such as =SUM(A1), gets a leading apostrophe. Numbers keep every digit."""
    safe = table.copy(deep=False)
    for position, dtype in enumerate(table.dtypes):
        if dtype.kind not in "biufM":
            safe.isetitem(position, table.iloc[:, position].astype(object).map(_as_text))
    return safe.to_csv(index=False, header=[_as_text(str(name)) for name in table.columns], lineterminator="\n")
