# Standard errors under weights and clusters, from the survey package, written to survey.json. make_answers.R runs it.
# `named` are survey's own estimators. `replicated` are survey's replicate variances of the formulas in make_answers.R.
suppressMessages(library(survey))
set.seed(21)

with_error <- function(fit, k = 1) unname(c(coef(fit)[k], SE(fit)[k]))

# Functions of the means of some columns, by survey's symbolic delta method.
of_means <- function(design, columns, ...) {
  design$variables <- as.data.frame(lapply(columns, as.numeric))
  means <- svymean(reformulate(names(columns)), design)
  lapply(eval(substitute(alist(...))), function(formula) with_error(svycontrast(means, formula)))
}

named_decisions <- function(design, y, flagged) {
  design$variables <- data.frame(y, flagged = as.numeric(flagged))
  c(list(sensitivity = with_error(svymean(~flagged, subset(design, y == 1))),
         specificity = with_error(svymean(~I(1 - flagged), subset(design, y == 0))),
         ppv = with_error(svyratio(~I(y * flagged), ~flagged, design)),
         npv = with_error(svyratio(~I((1 - y) * (1 - flagged)), ~I(1 - flagged), design)),
         flagged_share = with_error(svymean(~flagged, design))),
    of_means(design, list(tp = y * flagged, fp = (1 - y) * flagged, y = y),
             lr_positive = tp / y / (fp / (1 - y)), lr_negative = (1 - tp / y) / (1 - fp / (1 - y)),
             youden = tp / y - fp / (1 - y),
             mcc = (tp - y * (tp + fp)) / sqrt(y * (1 - y) * (tp + fp) * (1 - tp - fp))))
}

named <- function(family, d, design, h) {
  if (family == "probability") {
    y <- d$observed; p <- d$predicted; design$variables <- data.frame(y, p)
    regress <- function(formula) svyglm(formula, design, family = quasibinomial(), control = exact)
    return(c(named_decisions(design, y, p >= given$threshold), list(
      event_rate = with_error(svymean(~y, design)), oe_ratio = with_error(svyratio(~y, ~p, design)),
      calibration_intercept = with_error(regress(y ~ offset(qlogis(p)))),
      calibration_slope = with_error(regress(y ~ qlogis(p)), 2)),
      of_means(design, list(y = y, p = p, e = (y - p)^2, loss = -dbinom(y, 1, p, log = TRUE)), expected_risk = p + 0,
               bias = y - p, brier = e + 0, log_loss = loss + 0, scaled_brier = 1 - e / (y * (1 - y)))))
  }
  if (family == "continuous") {
    y <- d$observed; p <- d$predicted; design$variables <- data.frame(y, p, group = factor(d$groups))
    line <- svyglm(y ~ p, design)
    return(c(named_decisions(design, as.numeric(y >= given$outcome_cut), p >= given$threshold),
      list(intercept = with_error(line), slope = with_error(line, 2),
           slope_within = with_error(svyglm(y ~ p + group, design), 2)),
      of_means(design, list(y = y, p = p, yy = y^2, pp = p^2, yp = y * p, e = (y - p)^2, miss = abs(y - p)),
               bias = y - p, mse = e + 0, rmse = sqrt(e), mae = miss + 0, r2 = 1 - e / (yy - y^2),
               pearson = (yp - y * p) / sqrt((yy - y^2) * (pp - p^2)))))
  }
  if (family == "survival") {
    design$variables <- data.frame(time = pmin(d$time, h), case = d$event == 1 & d$time <= h, x = log(-log(1 - d$risk)))
    return(list(calibration_slope = with_error(svycoxph(Surv(time, case) ~ x, design))))
  }
  list()
}

# All values for these weights: as sampled, adjusted, and each as a difference from the other model's.
values <- function(family, d, w, h) {
  d$weights <- w
  of <- function(d) switch(family, probability = , score = binary(d, family == "probability"),
                           continuous = continuous(d), survival = , competing = survival(d, h), categorical(d))
  rival <- d; rival[[if (is.null(d$risk)) "predicted" else "risk"]] <- d$other
  both <- lapply(list(d, rival), function(d) {
    found <- of(d)
    unlist(lapply(list(plain = found$answers, adjusted = found[["adjusted"]]), lapply, function(x) unname(x[1])))
  })
  c(both[[1]], difference = both[[1]] - both[[2]])
}

# A jackknife that takes only a sliver off each cluster, so that it gives the linearised variance.
replicated <- function(family, d, design, h) {
  sliver <- 1e-5
  jackknife <- as.svrepdesign(design, type = "JK1", compress = FALSE)
  slight <- svrepdesign(data = design$variables, weights = weights(design), type = "other", mse = TRUE, rscales = 1,
                        repweights = 1 + sliver * (weights(jackknife, "replication") - 1), combined.weights = FALSE,
                        scale = jackknife$scale / sliver^2)
  found <- withReplicates(slight, function(w, data) values(family, d, w, h))
  as.list(setNames(SE(found), names(coef(found))))
}

surveyed <- function(family, form) {
  d <- draw(family, FALSE); h <- 4.5
  if (form != "clusters") d$weights <- round(runif(rows, 0.3, 3), 2)
  if (form != "weights") d$clusters <- sample(20, rows, TRUE)
  units <- data.frame(unit = if (form == "weights") seq_len(rows) else d$clusters,
                      weight = if (form == "clusters") 1 else d$weights)
  design <- svydesign(~unit, weights = ~weight, data = units)
  options <- switch(family, probability = , score = list(scale = family), continuous = list(scale = "measurement"),
                    survival = , competing = list(horizon = h), list(ordered = TRUE))
  kind <- switch(family, probability = , score = "binary", competing = "survival", classes = "categorical", family)
  list(name = paste(family, form), kind = kind, options = options, columns = d, freedom = degf(design),
       named = named(family, d, design, h), replicated = replicated(family, d, design, h))
}

grid <- expand.grid(form = c("weights", "clusters", "both"), family = setdiff(families, "proportions"),
                    stringsAsFactors = FALSE)
cat('{"survey": ', json(format(packageVersion("survey"))), ',\n"given": ', json(given),
    ',\n"studies": ', lines(Map(surveyed, grid$family, grid$form)), "}\n", file = "survey.json", sep = "")
