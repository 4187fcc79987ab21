"""What a column's name and some of its values suggest."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metrics import Floats
from predcheck.tables import Labels, Table

_ROWS_LOOKED_AT = 4000
_COLUMNS_LOOKED_AT = 150


def words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b")


ID = words(r"i?id|fid|\w*id|animal|sample|subject|patient|individual|line|genotype|name|accession|tag|index|record|no")
COVARIATE = words(
    r"age|sex|gender|male|female|bmi|weight|wt|w|height|smok\w*|race|dose|treat\w*|arm|stage|grade|size|fold|rep|block|"
    r"year|pc|rel|reliability|se|sd|std|lower|upper|ci|count|n|ct|freq|denom|fraction|ratio|level|effect|menopause"
)
PREDICTION = words(
    r"pred\w*|prob\w*|risk\w*|\w*score\w*|\w*hat|fitted|model\w*|g?ebv|\w*blup|prs|pgs|lp|logit|probit|p|pr|forecast|"
    r"estimate\w*|expected|solution|rkhs|bayes\w*|lasso|ridge|forest|rf|xgb\w*|\w*boost\w*|svm|glm|gbm|cox|marker|surv"
)
OUTCOME = words(r"outcome|y|observed|obs|actual|truth|true|target|label|event|status|pheno\w*|response|case|class")
LIKELY_OUTCOME = words(r"died|dead|death|relapse\w*|recurr\w*|disease\w*|diagnosis|mortality|yield|progress\w*|result")
BOOKKEEPING = words(r"se|s e|sd|lower|upper|rel|reliability|effect|level|term|in regression|allele|denom|sampleset")
TIME = words(r"\w*time|t|days?|months?|years|yrs|weeks?|follow\w*|fu|duration|os|[dpr]fs|tte")
EVENT = words(
    r"case|event|dead|died|death|y|t|s[ií]m?|oui|ja|pos\w*|poor|bad|ill|sick|disease\w*|relapse\w*|malignant|2"
)
CENSORED = words(r"cens\w*|alive|living|none|no|free")
ROLES = {
    "split": words(r"split|set|partition|subset|part"),
    "trait": re.compile(r"^trait$"),
    "repeat": re.compile(r"^(cv )?(repeat|repetition)$"),
    "by": re.compile(r"^(env|environment|cent(re|er)|site|hospital|location|trial)$"),
}


@dataclass(frozen=True, eq=False)
class Clues:
    """What some of its rows show of a column."""

    table: Table
    name: str
    missing: tuple[str, ...]

    @cached_property
    def words(self) -> str:
        return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name))).casefold()

    def is_named(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.words))

    @cached_property
    def labels(self) -> Labels:
        return self.table.labels(self.name, self.missing)

    @cached_property
    def values(self) -> Floats:
        """The cells that are numbers, if most are: a stray word should be pointed out, not hide the column."""
        texts = [name.replace(",", ".").rstrip("% ") for name in self.labels.names]
        numbers = np.array(
            [float(text) if re.fullmatch(r"[-+]?\d*\.?\d+(e[-+]?\d+)?", text, re.I) else np.nan for text in texts]
        )
        cells = numbers[self.labels.codes[self.labels.codes >= 0]]
        known = cells[np.isfinite(cells)]
        return known if 2 * len(known) > len(cells) else known[:0]

    def mentions(self, other: "Clues") -> bool:
        """As p_diabetes does diabetes."""
        return self is not other and f" {other.words} " in f" {self.words} " and self.words != other.words

    @property
    def distinct(self) -> int:
        return len(self.labels.names)

    @property
    def has_fractions(self) -> bool:
        return bool((self.values % 1).any())

    @property
    def looks_like_risk(self) -> bool:
        return self.has_fractions and bool(np.mean((self.values >= 0) & (self.values <= 1)) >= 0.95)

    @property
    def is_id(self) -> bool:
        if self.has_fractions or self.distinct <= 2 or OUTCOME.fullmatch(self.words):
            return False
        is_unique = self.distinct == len(self.table)
        counts_up = len(self.values) > 5 and bool((np.diff(self.values) > 0).all())
        named = self.is_named(ID) and not self.is_named(PREDICTION)
        has_other_role = any(map(self.is_named, (OUTCOME, TIME, PREDICTION)))
        return named or (is_unique and (not len(self.values) or (counts_up and not has_other_role)))


def looked_at(table: Table, missing: tuple[str, ...]) -> dict[str, Clues]:
    some = table.take(np.unique(np.linspace(0, len(table) - 1, _ROWS_LOOKED_AT).astype(int)))
    columns = [Clues(some, name, missing) for name in table.columns]
    if len(columns) > _COLUMNS_LOOKED_AT:
        columns.sort(key=lambda c: not any(c.is_named(each) for each in (OUTCOME, PREDICTION, TIME, ID)))
    return {column.name: column for column in columns[:_COLUMNS_LOOKED_AT]}
