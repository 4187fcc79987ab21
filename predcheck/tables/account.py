"""What a join did with each ID, in sentences and as a table."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from predcheck.tables.matching import Ids, Match, fuller_spellings
from predcheck.tables.table import Table
from predcheck.text.spreadsheet import Frame
from predcheck.text.wording import count, listing, quote, quoted

ACCOUNT_COLUMNS = ("id", "status", "rows_in_first_file", "rows_in_second_file")


def list_ids(ids: Ids, flagged: np.ndarray) -> str:
    names = ids.names.filter(flagged)
    return quoted(names[:5].to_pylist(), total=len(names))


def account_sentences(match: Match, first: Table, second: Table, key: Sequence[tuple[str, str]]) -> list[str]:
    on = listing(" = ".join(map(quote, dict.fromkeys(pair))) for pair in key)
    matched = match.partner >= 0
    rows = int((match.first.rows * match.partner_rows).sum())
    sentences = [
        f"{count(int(matched.sum()), 'ID')} matched between {first.name} and {second.name} on {on}, "
        f"giving {count(rows, 'row')}."
    ]
    if match.by_zeros.any() and len(key) > 1:
        sentences.append("Some matched only when leading zeros or a final .0 were ignored.")
    elif match.by_zeros.any():
        example = int(np.argmax(match.by_zeros))
        here, there = match.first.names[example].as_py(), match.second.names[int(match.partner[example])].as_py()
        sentences.append(
            f"{count(int(match.by_zeros.sum()), 'ID')} matched only when leading zeros or a final .0 were ignored, "
            f"such as {quote(here)} and {quote(there)}."
        )
    if match.unclear_zeros.any():
        sentences.append(
            "Some IDs in one file differ from each other only by leading zeros, so these were matched only where "
            f"written exactly alike: {list_ids(match.first, match.unclear_zeros)}."
        )
    for table, ids, unmatched in ((first, match.first, ~matched), (second, match.second, match.only_in_second)):
        if unmatched.any():
            sentences.append(
                f"{count(int(unmatched.sum()), 'ID')} in {table.name} had no match: {list_ids(ids, unmatched)}."
            )
        if (repeated := ~unmatched & (ids.rows > 1)).any():
            sentences.append(
                f"{count(int(repeated.sum()), 'ID')} occurred more than once in {table.name}, and each record gave a "
                f"row: {list_ids(ids, repeated)}."
            )
        if (blank := ids.codes < 0).any():
            sentences.append(f"{count(int(blank.sum()), 'row')} of {table.name} had no ID ({table.name_rows(blank)}).")
    return sentences


def account_frame(match: Match) -> Frame:
    import pandas as pd

    here, there, only_second = match.first.rows, match.partner_rows, match.only_in_second
    status = pd.Series(np.where(there > 0, "matched", "only in the first file"))
    status[match.by_zeros] += ", ignoring leading zeros"
    status[here > 1] += ", repeated in the first file"
    status[there > 1] += ", repeated in the second file"
    ids = pa.concat_arrays([fuller_spellings(match)[0], match.second.names.filter(only_second)])
    columns = (
        pd.array(ids, dtype="str"),
        status.tolist() + ["only in the second file"] * int(only_second.sum()),
        np.concatenate([here, np.zeros(only_second.sum(), int)]),
        np.concatenate([there, match.second.rows[only_second]]),
    )
    return pd.DataFrame(dict(zip(ACCOUNT_COLUMNS, columns, strict=True)))
