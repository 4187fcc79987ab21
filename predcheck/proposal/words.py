"""What names and labels suggest. They only add weight to what the values show."""

import re
import unicodedata


def words_of(name: str) -> str:
    """
    >>> words_of("riskScore_5y"), words_of("Überleben.RFModel")
    ('risk score 5 y', 'uberleben rf model')
    """
    plain = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", plain)
    return " ".join(re.findall(r"[^\W\d_]+|\d+", parted)).casefold()


def any_of(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b")


TRUTH = any_of(
    r"y?true|\w*truth|y?actuals?|observ\w+|y?obs|y ?(?:test|val|valid|real)|gold\w*|gt|reference|ref|measured|y?real|"
    r"reel\w*|experiment\w*|exptl?|verdadero|beobachtet|gemessen|tatsachlich|known|chronological|tbv|dv|真实\w*|实际\w*"
)
OUTCOME = any_of(r"outcomes?|targets?|(?<!\d )y|pheno\w*|fenotipo|desfecho|blues?|drp|yd|dyd")
LIKELY_OUTCOME = any_of(
    r"labels?|class|classe|clase|events?|evento|ereignis|status|\w*stat|response|case|died|dead|deaths?|deceased|"
    r"mortality|relapse\w*|recurr\w*|disease\w*|diagnos\w*|yield|progress\w*|surviv(?:ed|al)|alive|cens\w*|cnsr|"
    r"default\w*|churn\w*|fraud|readmi\w*|affected|fallecido|muerte|obito|deces|verstorben|tod|os|[dpr]fs|dss|pfi|^d$"
)
CONDITION = any_of(
    r"diabet\w*|stroke|cancer|tumou?r|chd|cvd|cad|sepsis|aki|malignan\w*|patholog\w*|histolog\w*|biopsy|culture|pcr|"
    r"result|trait|exp|win|won|price|sales"
)
PREDICTION = any_of(
    r"[yi]?pred(?!ni|ia|ictors?\b|isp)\w*|y?prob(?!and|e\b|lem)\w*|\w*hat(?<!what)(?<!chat)|fitted|fit|forecast\w*|"
    r"[ge]?ebvs?|dgv|g?pta|\w*blups?|prs\w*|pgs\w*|grs|lp|xbe?|xbeta|linear predictors?|logits?|probit|log odds|"
    r"estim\w*|expected|posterior|likelihood|scored|prevision|previs[at]\w*|pronostic\w*|vorhersage|prognose|oof|"
    r"wahrscheinlichkeit|pre \d+|sur \d+|crank|hazard|solution|decision|simulated|sim$|预测\w*"
)
SHORT_FOR_PROBABILITY = any_of(r"^(?:p|pr|ip)|p$|\w+pred\w*|\w+prob(?:s|a|ability)?")
"""Only in a column between 0 and 1, or else p53 and pH would be predictions."""
GENETIC = any_of(r"[ge]?ebvs?|dgv|g?pta|\w*blups?|prs\w*|pgs\w*|grs|solution")
SCORE = any_of(
    r"\w*scores?\w*|\w*risk\w*|risiko|riesgo|risque|risco|rischio|markers?|nomogram|^rs$|signature|confidence|conf|output|"
    r"surv|survival|cif|pi|prognostic|rating|rads|calc|calculated|^s \d+(?: [ymd]\w*)?$|^effect$|^sum$|pd"
)
METHOD = any_of(
    r"model\w*|rkhs|bayes\w*|brr|lasso|ridge|enet|elastic\w*|\w*forest|rf|rsf|xgb\w*|\w*boost\w*|l?gbm?|lightgbm|gbdt|"
    r"sv[mrc]|glm\w*|gam|cox\w*|logistic|logreg|lr|ols|regression|knn|nb|lda|qda|mlp|[acdrg]?nn|nnet|neural|lstm|gru|"
    r"s?arima\w*|prophet|ets|naive|ensemble|stack\w*|tree|dt|cart|rpart|ranger|pls\w*|bert|resnet|deep\w*|classifier"
)
CALL = any_of(r"call\w*|test|assay|rapid|reader|rater|screen\w*|pgr|into|assigned|classified|response|^i")
ABOUT_A_PREDICTION = any_of(
    r"se|s e|sem|sd|stdp?|stdev|stderr|var|variance|pev|rel|reliability|acc|accuracy|lower|upper|lwr|upr|lo|hi|"
    r"(?:conf|pred|ci|risk) (?:low|high)|[lu]cl\w*|[lu]ci|[lu]b|ll|ul|ci|limit|bound|uncertainty|resid\w*|[zsd]?re \d|"
    r"res|[ci]?wres|err|errors?|diff\w*|loss|mae|r?mse|mape|ape|auc|brier|(?:in)?correct|match\w*|hit|rank\w*|"
    r"percentile|decile|quantile|quartile|quintile|tertile|threshold|cutoff|p ?val\w*|cooksd|sigma|^hat$|leverage|shap|"
    r"entropy|allele|denom|in regression|cnt|accel\w*|gap"
)
COVARIATE = any_of(
    r"age|edad|idade|alter|sex[oe]?|gender|geschlecht|male|female|bmi|weights?|wt|w|height|smok\w*|race|ethnic\w*|dose|"
    r"treat\w*|trt|arm|stage|grade|size|^year$|pc|count|n|ct|freq\w*|fraction|ratio|menopaus\w*|marital|married|"
    r"education|employ\w*|er|her|history|prior|previous|pack|pclass|check|lat|latitude|lon|longitude|\w+ group|cluster|"
    r"prevalent|baseline|fam\w*|herd|farm|feature\w*|x \d+|covariate\w*"
)
DESIGN = any_of(
    r"folds?|k?fold\w*|resample|cv|rep|reps|repeat\w*|repetition|replicate|iter\w*|seed|run|epoch|block|batch|split|"
    r"set|subset|partition|train\w*|config|level|term|mtry|lambda|alpha|imp|imputation|horizon|eval time|step"
)
ID = any_of(
    r"\w*(?<!val)(?<!ac)(?<!lip)(?<!o)(?<!flu)(?<!br)(?<!orb)(?<!rap)(?<!cov)(?<!carot)ids?|animal|sample|subject|"
    r"patient|paciente|individual|line|genotype|geno|name|accession|tag|record|variety|cultivar|hybrid|entry|taxa|"
    r"participant|person|barcode"
)
ROW_NUMBER = any_of(r"row\w*|index|idx|^no$|^nr$|unnamed|^column 1$|^x$|inst|instance")

TIME = any_of(
    r"\w*times?|^t$|follow\w*|fu|fup|tte|zeit|\w+zeit|tiempo|tempo|temps|seguimiento|suivi|t?stop|aval|surv\w*|os|"
    r"[dpr]fs|dss|pfi|to (?:event|death|last|recurrence|relapse|progression)"
)
TIME_UNIT = any_of(r"days?|weeks?|months?|mos|years|yrs|duration|tage|monate|jahre|dias|meses|anos|jours|mois|tenure")
STATUS = any_of(
    r"events?|evento|ereignis|status|\w*stat|estado|died|dead|deaths?|deceased|relapse\w*|recurr\w*|progress\w*|"
    r"cens\w*|cnsr|alive|os|[dpr]fs|dss|pfi|^[de]$|^delta$|fail\w*|vital|outcome|cause"
)

EVENT_LABEL = any_of(
    r"1|yes|y|true|t|case|cases|event|dead|died|deceased|death|si|sim|oui|ja|pos\w*|poor|bad|ill|sick|disease\w*|"
    r"relapse\w*|recur\w*|progress\w*|malignant|cancer|tumou?r|abnormal|present|presence|affected|infected|fraud|spam|"
    r"default\w*|churn\w*|active|responder|pathogenic|impaired|success"
)
NO_EVENT_LABEL = any_of(
    r"0|no|n|not|non\w*|false|f|controls?|ctrl|alive|living|surviv\w*|cens\w*|nein|nao|neg\w*|good|healthy|benign|"
    r"normal|absent|absence|unaffected|\w*free|ham|inactive"
)
TELLING_LABEL = any_of(r"cases?|dead|died|deceased|malignant|cancer|tumou?r|diseased?|relapse\w*|recurr\w*|affected")
CENSORED_LABEL = any_of(r"^0|[cz]ens\w*|alive|living|^none$|^no$|no event|\w*free|lost|withdr\w*|moved")

_SAYS_ONLY_THE_ROLE = any_of(r"y|p|pr|values?|labels?|class|status|events?|time|of|cv|mean")


def subject_of(words: str) -> frozenset[str]:
    """What a column is about, without the words for its role.

    >>> subject_of("pred yield") == subject_of("yield obs"), subject_of("y true")
    (True, frozenset())
    """
    for role in (TRUTH, PREDICTION, SCORE, TIME_UNIT, _SAYS_ONLY_THE_ROLE):
        words = role.sub(" ", words)
    return frozenset(words.split())
