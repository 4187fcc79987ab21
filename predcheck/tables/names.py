"""Column names: unique ones to show, and the column that a typed name means."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

from metrics import InputError
from predcheck.text.messages import naming
from predcheck.text.wording import quote, quoted


def unique_names(names: Sequence[str]) -> list[str]:
    """
    >>> unique_names(["y", "p", "p"])
    ['y', 'p (column 2)', 'p (column 3)']
    """
    occurrences = Counter(names)
    unique = []
    for position, name in enumerate(names, 1):
        if occurrences[name] > 1:
            while name in occurrences:
                name = f"{name} (column {position})"
        unique.append(name)
    return unique


def columns_called(name: str, written: Mapping[str, str]) -> list[str]:
    """The columns that a name could mean. `written` maps each unique name to the name in the file."""
    if name in written:
        return [name]
    key = name_key(name)
    return [unique for unique, original in written.items() if key in (name_key(unique), name_key(original))]


def resolve_name(name: str, written: Mapping[str, str], table: str) -> str:
    found = columns_called(name, written)
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(
            f"The name {quote(name)} occurs more than once in {table}. Choose one of {quoted(found)}, or rename them."
        )
    keys = {name_key(unique): unique for unique in written}
    near = [keys[key] for key in difflib.get_close_matches(name_key(name), keys)]
    advice = f"Did you mean {' or '.join(map(quote, near))}? " if near else ""
    raise InputError(
        f"There is no column {quote(name)} in {table}. {advice}The columns are {quoted(list(written), 20)}."
        + ("" if near else naming(" If those are not the names in the file, give {header_row} or {separator}."))
    )


def name_words(name: str) -> str:
    """
    >>> name_words("isCensored_5y")
    'is censored 5y'
    """
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()


def name_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().strip().lstrip("#").split())
