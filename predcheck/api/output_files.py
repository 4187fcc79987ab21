"""Writing files so that nothing is lost: never over an input or another output, and never half a file."""

import os
import secrets
import stat
from collections.abc import Iterable
from contextlib import suppress
from os import PathLike
from pathlib import Path

from metrics import InputError


def _is_same(first: Path, second: Path) -> bool:
    return first.samefile(second) if first.exists() and second.exists() else first.resolve() == second.resolve()


class OutputFiles:
    """The files of one run. An output may replace only an earlier one of its own kind."""

    def __init__(self, inputs: Iterable[object]) -> None:
        """Inputs that are not paths, such as data frames, need no guarding."""
        self._taken = {Path(each).absolute(): "an input file" for each in inputs if isinstance(each, str | PathLike)}

    def claim(self, path: str | PathLike[str], kind: str) -> Path:
        """Refuses a path that cannot take this kind of output, before the work of making it is done."""
        target = Path(path).absolute()
        try:
            taken = [what for other, what in self._taken.items() if what != kind and _is_same(target, other)]
            if taken:
                raise InputError(f"{path} is {taken[0]}, and would be overwritten. Choose another name.")
            if not target.parent.is_dir():
                raise InputError(f"Cannot write {path}: there is no folder {Path(path).parent}.")
            if target.exists() and not os.access(target, os.W_OK):
                raise InputError(f"Cannot write {path}: it is read-only.")
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from None
        self._taken[target] = kind
        return target

    def write(self, path: str | PathLike[str], kind: str, content: bytes) -> None:
        target = self.claim(path, kind)
        try:
            if target.exists() and not target.is_file():
                target.write_bytes(content)  # A pipe or a device cannot be swapped for another.
            else:
                _replace(target.resolve(), content)
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def _replace(target: Path, content: bytes) -> None:
    earlier = target.stat() if target.exists() else None
    unfinished = target.with_name(f".predcheck-{secrets.token_hex(8)}")
    mode = 0o600 if earlier else 0o666
    try:
        with open(unfinished, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if earlier:
            if hasattr(os, "chown"):
                with suppress(PermissionError):
                    os.chown(unfinished, -1, earlier.st_gid)
                    os.chown(unfinished, earlier.st_uid, -1)
            unfinished.chmod(stat.S_IMODE(earlier.st_mode))
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)
