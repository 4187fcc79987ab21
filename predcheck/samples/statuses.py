"""What each code of a status column means: the event, censoring or a competing event."""

import re
from difflib import SequenceMatcher

import numpy as np

from metrics import CENSORED, COMPETING, EVENT, InputError
from predcheck.options.settings import Settings
from predcheck.tables import Labels
from predcheck.tables.names import name_words
from predcheck.text.messages import Message, Named, naming
from predcheck.text.wording import count, listing, quote, quoted

ROLE_NAMES = {EVENT: "The event", CENSORED: "Censored", COMPETING: "A competing event"}

_NAMED_FOR_NO_EVENT = re.compile(r"\b([cz]ens(?!us)\w*|cnsr|alive|living|surviv\w*|free|viv[oa]|vivant|lebend)\b")
_READS_AS_CENSORING = re.compile(
    r"^0$|\b([cz]ens\w*|lost|loss to|ltfu?|lfu|withdr\w+|moved|emigrat\w+|relocat\w+|transferred|drop\w* ?outs?|alive"
    r"|living|ongoing|end of (study|follow\w*)|study end\w*|no event|event free|none|perd(id[oa]|u|ue)|viv[oa]|vivant"
    r"|lebend?|verzogen)\b"
)
_READS_AS_DEATH = re.compile(r"\b(dead|died|death)\b")
_READS_AS_MISSING = re.compile(
    r"-\d+|9+|9+[78]|77+|88+|\W+|unk(nown)?|missing|not (known|recorded|available)|n\.?[dk]\.?"
)


def is_named_for_censoring(column: str) -> bool:
    """In such a column, 1 means the event in some files and its absence in others."""
    return bool(_NAMED_FOR_NO_EVENT.search(name_words(column)))


def _choices(option: str, values: list[str]) -> Message:
    return Message(*[part for value in values for part in (" or ", Named(option, value))][1:])


def stated_event(labels: Labels, column: str, settings: Settings) -> str | None:
    """The event, where the settings name it or leave only one status for it."""
    if settings.event is not None:
        return settings.event
    taken = {labels.find(label) for label in (*settings.censored, *settings.competing)}
    free = [name for code, name in enumerate(labels.names) if code not in taken]
    if settings.censored and len(free) == 1 < len(labels.names):
        return free[0]
    if is_named_for_censoring(column) and free:
        raise InputError(
            f"Column {quote(column)} is named for censoring or survival, so its values ({quoted(labels.names)}) could "
            "be read either way round. Say which is the event: " + _choices("event", free) + "."
        )
    return None


def _stated_roles(labels: Labels, column: str, event: int | None, settings: Settings) -> dict[int, int]:
    roles = {} if event is None else {event: EVENT}
    options = {EVENT: "event", CENSORED: "censored", COMPETING: "competing"}
    for role in (CENSORED, COMPETING):
        option = Named(options[role])
        for label in getattr(settings, option.option):
            code = labels.find(label)
            if code is None and (role, label) == (CENSORED, "0"):
                continue  # The way to say that no one is censored.
            if code is None:
                held = f"No row has {quote(label)} in column {quote(column)}, which holds {quoted(labels.names)}. "
                raise InputError(Message(held, "Change ", option, "."))
            if roles.setdefault(code, role) != role:
                both = listing(ROLE_NAMES[each].lower() for each in (roles[code], role))
                earlier = Named(options[roles[code]])
                raise InputError(
                    Message(f"{quote(label)} cannot be both {both}. Change ", earlier, " or ", option, ".")
                )
    return roles


def _is_misspelling(name: str, other: str) -> bool:
    """Causes that are numbered, or told apart by a word such as "non", are not."""
    letters, others = (re.sub(r"[\W\d_]", "", each).casefold() for each in (name, other))
    is_wrapped = len(others) > 3 and others in letters and bool(re.search(r"[^\w -]", name))
    if is_wrapped and not re.search(r"\b(non?|not|other)\b", name_words(name)):
        return True  # such as **relapse**, or relapse (?)
    if re.findall(r"\d+", name) != re.findall(r"\d+", other) or abs(len(name) - len(other)) > 2:
        return False
    return SequenceMatcher(None, name.casefold(), other.casefold()).ratio() >= 0.75


def _reads_as_missing(labels: Labels, name: str) -> bool:
    # Among causes numbered from 1 to 9, the last is a cause like the others.
    return bool(_READS_AS_MISSING.fullmatch(name.casefold())) and not (name == "9" and {"7", "8"} <= set(labels.names))


def _doubt_about(labels: Labels, code: int, sizes: np.ndarray) -> str | None:
    """Why a status should not be taken for a competing event unasked."""
    name = labels.names[code]
    if _reads_as_missing(labels, name):
        return "often means that the status is not known"
    if _READS_AS_CENSORING.search(name_words(name)) and not _READS_AS_DEATH.search(name_words(name)):
        return "reads as censoring"
    for other, size in zip(labels.names, sizes, strict=True):
        if size > sizes[code] and sizes[code] <= max(2, size / 3) and _is_misspelling(name, other):
            return f"may be a misspelling of {quote(other)}; if so, correct it"
    return None


def _question(column: str, name: str, rows: int, doubt: str) -> InputError:
    return InputError(
        f"Column {quote(column)} has {quote(name)} in {count(rows, 'row')}, which {doubt}. "
        + naming(
            "Give {censored} if they were last seen without any event, {competing} if they had an event that rules "
            "out the one predicted, or {missing} to leave them out.",
            censored=name,
            competing=name,
            missing=f"{column}={name}",
        )
    )


def status_roles(labels: Labels, column: str, event: int | None, settings: Settings) -> list[int]:
    """The role of each label."""
    roles = _stated_roles(labels, column, event, settings)
    sizes = np.bincount(labels.codes[labels.codes >= 0], minlength=len(labels.names))
    free = [code for code in range(len(labels.names)) if code not in roles]
    if free and not settings.censored:
        if (zero := labels.find("0")) is not None and zero in free:
            roles[zero] = CENSORED
        elif len(free) > 1:
            raise InputError(
                f"Column {quote(column)} holds {quoted(labels.names)}. Say which means censored: "
                + _choices("censored", [labels.names[code] for code in free])
                + naming(". If no one is censored, give {censored}.", censored=0)
            )
        elif not _reads_as_missing(labels, labels.names[free[0]]):
            roles[free[0]] = CENSORED
    for code in free:
        if code not in roles and (doubt := _doubt_about(labels, code, sizes)):
            raise _question(column, labels.names[code], int(sizes[code]), doubt)
    return [roles.get(code, COMPETING) for code in range(len(labels.names))]
