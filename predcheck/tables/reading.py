"""The one way in for files: recognise the format by its content, and hand it to its reader."""

import re
from dataclasses import replace
from pathlib import Path

from metrics import InputError
from predcheck.tables import limits
from predcheck.tables.delimited import read_delimited, to_utf8
from predcheck.tables.options import DETECT, Layout, ReadOptions, for_second_file, remedies_for
from predcheck.tables.summaries import without_summaries
from predcheck.tables.table import Table
from predcheck.tables.typed_files import read_parquet, read_statistical
from predcheck.tables.unpacking import unpack
from predcheck.text.messages import naming
from predcheck.text.wording import quote

_SIGNATURES = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "Parquet": rb"PAR1[\x00-\x1f]",
    "SPSS": rb"\$FL[23]",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "SAS": rb"\x00{12}\xc2\xea\x81\x60",
    "SAS transport": rb"HEADER RECORD\*{7}LIB",
    "RDS": rb"X\n\x00\x00\x00[\x02\x03]|A\r?\n[23]\r?\n\d{6}\r?\n",
    "RData": rb"RD[XAB][23]\r?\n",
}
# Western words do not have four accented letters in a row, but other scripts do when they are read as Western.
_GARBLED = re.compile(rb"(?:[\xc2\xc3][\x80-\xbf]){4,}")


def read_table(
    source: bytes | Path, name: str = "", options: ReadOptions = DETECT, *, second_file: bool = False
) -> Table:
    """Read a file, or its bytes. For the `second_file` of a join, messages name that file's options."""
    name = name or ("data" if isinstance(source, bytes) else Path(source).name)
    with remedies_for(second_file):
        try:
            table = without_summaries(_read(source, name, options))
        except InputError as error:
            raise InputError(f"Cannot read {name}. " + error.message) from None
    return replace(table, notes=tuple(map(for_second_file, table.notes))) if second_file else table


def _read(source: bytes | Path, name: str, options: ReadOptions) -> Table:
    data = source if isinstance(source, bytes) else _load(Path(source))
    limits.check_size(len(data))
    data = unpack(data)
    kind = next((kind for kind, signature in _SIGNATURES.items() if re.match(signature, data)), "text")
    if kind == "text":
        # Rebinding frees the undecoded bytes before the cells take up their own memory.
        data = to_utf8(data, options.encoding)
        table = read_delimited(data, name, options)
        if options.encoding is None and (garbled := _GARBLED.search(data, 0, 2**16)):
            note = f"{name} has text such as {quote(garbled[0].decode())}. " + naming(
                "If that is garbled, give {encoding}."
            )
            table = replace(table, notes=(*table.notes, note))
        return table
    if kind == "workbook":
        from predcheck.tables.workbooks import read_workbook

        return read_workbook(data, name, options)
    if kind == "RData":
        raise InputError("This is an R workspace. In R, save the one data frame with saveRDS(x, file) or write.csv.")
    if kind == "RDS":
        from predcheck.tables.rds import read_rds

        columns = read_rds(data)
    else:
        columns = read_parquet(data) if kind == "Parquet" else read_statistical(data, kind)
    return Table.from_columns(name, columns, Layout(kind))


def _load(path: Path) -> bytes:
    try:
        limits.check_size(path.stat().st_size)
        with path.open("rb") as file:
            # A pipe has no size to check beforehand.
            return file.read() if path.is_file() else file.read(limits.MAX_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"There is no file at '{path}'. Check the name and the folder.") from None
    except OSError as error:
        raise InputError(
            f"'{path}' could not be opened: {error.strerror}. Check the name and its permissions."
        ) from None
