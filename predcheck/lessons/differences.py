"""Why another tool gives another number for the same data."""

from dataclasses import dataclass

from predcheck.lessons.glossary import mentions

VERSIONS = "Checked against pROC 1.18, scikit-learn 1.9, lifelines 0.30 and rms 6.5."


@dataclass(frozen=True)
class Difference:
    tool: str
    topic: str
    explanation: str


DIFFERENCES = (
    Difference(
        "pROC",
        "AUC below 0.5",
        "roc() picks the direction from the data, so a backwards model with an AUC of 0.33 here gets 0.67 there. "
        'Give it direction = "<".',
    ),
    Difference(
        "pROC",
        "Interval of the AUC",
        "Both use DeLong's standard error. ci.auc() lays the interval evenly around the AUC; here it is formed on the "
        "logit scale, which keeps it between 0 and 1.",
    ),
    Difference(
        "pROC",
        "Threshold",
        "Its thresholds lie midway between observed values. Here they are observed values or round decimals, which "
        "flag the same rows.",
    ),
    Difference(
        "scikit-learn",
        "Logistic regression",
        "LogisticRegression has a ridge penalty unless told otherwise (C=1), and does not scale the predictors. Here "
        "there is none by default; C=np.inf matches that.",
    ),
    Difference(
        "scikit-learn",
        "Sensitivity and specificity",
        "predict() calls a probability of exactly 0.5 negative. Here a prediction at the threshold is flagged, unless "
        "you change the rule.",
    ),
    Difference(
        "scikit-learn",
        "PPV (precision)",
        "Where no one is flagged, precision_score gives 0 with a warning. Here it is undefined.",
    ),
    Difference(
        "scikit-learn",
        "Log loss",
        "log_loss moves a probability of 0 or 1 slightly inwards, so a sure and wrong prediction costs about 36. Here "
        "it makes the loss infinite, and you are told so.",
    ),
    Difference(
        "scikit-learn",
        "AUC for several classes",
        'The Hand-Till AUC here is roc_auc_score with multi_class="ovo". With "ovr" it is another statistic.',
    ),
    Difference(
        "lifelines",
        "Harrell's c-index",
        "concordance_index takes a higher prediction to mean longer survival, so given risks it returns 1 − C. "
        "Negate the risks.",
    ),
    Difference(
        "lifelines",
        "Observed risk under competing risks",
        "AalenJohansenFitter moves tied times apart at random, so its answer changes from run to run. Here ties stay "
        "tied, with events before censorings.",
    ),
    Difference(
        "rms",
        "Calibration intercept",
        "val.prob() fits the intercept together with the slope. Here the slope is held at 1, so that the intercept "
        "says whether the risks are too high or too low overall. The calibration slopes agree.",
    ),
    Difference(
        "rms",
        "ICI and E90",
        "Its Eavg and E90 measure the distance to a lowess curve; here it is loess, with span 0.75 and degree 2.",
    ),
    Difference(
        "rms",
        "AUC (C)",
        "lrm() and val.prob() count nearly equal risks as tied, which can move the fourth decimal. Here predictions "
        "are compared exactly.",
    ),
    Difference(
        "rms",
        "Calibration slope with risks of 0 or 1",
        "val.prob() leaves those rows out of the regression, with a warning. Here no row is dropped, and the slope "
        "is undefined.",
    ),
    Difference(
        "rms",
        "R²",
        "For a yes-or-no outcome lrm() prints Nagelkerke's R², which is none of the R² measures here.",
    ),
)


def search(query: str = "") -> list[Difference]:
    return [each for each in DIFFERENCES if mentions(" ".join(vars(each).values()), query)]
