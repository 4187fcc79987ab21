# Draws small studies and writes them, with R's answers, to answers.json. Run in this folder: Rscript make_answers.R
# An answer is a value, then its 95% limits if the interval is a named one, then the p-value of a comparison.
suppressMessages({
  library(jsonlite); library(pROC); library(survival); library(riskRegression); library(prodlim)
  library(rms); library(sandwich); library(metafor)
})
set.seed(20)
rows <- 80
z <- qnorm(0.975)
exact <- glm.control(epsilon = 1e-13, maxit = 200)
given <- list(threshold = 0.4, outcome_cut = 0.5, prevalence = 0.1, heritability = 0.6, top = 0.2, parameters = 3,
              genetic_variance = 2, min_sensitivity = 0.7, min_specificity = 0.8)

wald <- function(value, se, q = z) c(value, value - q * se, value + q * se)
on_logit <- function(value, se) plogis(wald(qlogis(value), se / (value * (1 - value))))
on_log <- function(value, se) exp(wald(log(value), se / value))
tested <- function(value, se) c(wald(value, se), 2 * pnorm(-abs(value / se)))
t_interval <- function(x) c(mean(x), t.test(x)$conf.int)
paired_t <- function(a, b) c(t_interval(a - b), t.test(a, b, paired = TRUE)$p.value)
wilson <- function(x, n) c(x / n, suppressWarnings(prop.test(x, n, correct = FALSE))$conf.int)
covariance <- function(a, b, w) cov.wt(cbind(a, b), w, method = "ML")$cov[1, 2]
variance <- function(a, w) covariance(a, a, w)
correlation <- function(a, b, w) cov.wt(cbind(a, b), w, cor = TRUE)$cor[1, 2]
beats <- function(a, b) outer(a, b, ">") + outer(a, b, "==") / 2
pair_auc <- function(y, p, w) sum(beats(p, p) * outer(w * y, w * (1 - y))) / sum(w * y) / sum(w * (1 - y))
gaps <- function(gap) list(ici = mean(gap), e50 = median(gap), e90 = quantile(gap, 0.9))
loess_gaps <- function(y, p) gaps(abs(fitted(loess(y ~ p, surface = "direct")) - p))
is_simple <- function(d) is.null(d$weights)
weight_of <- function(d) if (is_simple(d)) rep(1, length(d$other)) else d$weights

# The area under a ROC curve past `from`, one straight segment at a time.
area_from <- function(x, y, from) {
  sum(sapply(seq_along(x)[-1], function(i) {
    ends <- pmax(x[i - 1:0], from)
    if (ends[1] == ends[2]) 0 else abs(diff(ends)) * approx(x[i - 1:0], y[i - 1:0], mean(ends))$y
  }))
}

decisions <- function(y, p, w, simple, probability) {
  t <- given$threshold; K <- given$prevalence; n <- sum(w)
  tp <- sum(w * y * (p >= t)); fn <- sum(w * y) - tp; fp <- sum(w * (1 - y) * (p >= t)); tn <- n - tp - fn - fp
  rate <- function(x, total) if (simple) wilson(x, total) else x / total
  se <- tp / (tp + fn); sp <- tn / (tn + fp)
  cuts <- c(sort(unique(p)), Inf)
  ses <- sapply(cuts, function(cut) weighted.mean(p >= cut, w * y))
  sps <- sapply(cuts, function(cut) weighted.mean(p < cut, w * (1 - y)))
  a <- list(
    auc = pair_auc(y, p, w),
    average_precision = weighted.mean(sapply(p, function(cut) weighted.mean(y, w * (p >= cut))), w * y),
    partial_auc_specificity = area_from(sps, ses, given$min_specificity),
    partial_auc_sensitivity = area_from(ses, sps, given$min_sensitivity),
    tp = tp, fp = fp, fn = fn, tn = tn,
    sensitivity = rate(tp, tp + fn), specificity = rate(tn, tn + fp), ppv = rate(tp, tp + fp), npv = rate(tn, tn + fn),
    type1_error = rate(fp, fp + tn), false_negative_rate = rate(fn, fn + tp), flagged_share = rate(tp + fp, n),
    lr_positive = se / (1 - sp), lr_negative = (1 - se) / sp, youden = se + sp - 1, mcc = correlation(y, p >= t, w),
    ppv_at_prevalence = K * se / (K * se + (1 - K) * (1 - sp)),
    npv_at_prevalence = (1 - K) * sp / ((1 - K) * sp + K * (1 - se)))
  if (probability) {
    a$net_benefit <- tp / n - fp / n * t / (1 - t)
    a$interventions_avoided <- (a$net_benefit - ((tp + fn) - (fp + tn) * t / (1 - t)) / n) * (1 - t) / t
  }
  if (simple) {
    curve <- roc(y, p, direction = "<", quiet = TRUE)
    a$auc <- on_logit(as.numeric(auc(curve)), sqrt(var(curve)))
    a$partial_auc_specificity <- auc(curve, partial.auc = c(given$min_specificity, 1))
    a$partial_auc_sensitivity <- auc(curve, partial.auc = c(given$min_sensitivity, 1), partial.auc.focus = "se")
    a$lr_positive <- exp(wald(log(a$lr_positive), sqrt(1 / tp - 1 / (tp + fn) + 1 / fp - 1 / (fp + tn))))
    a$lr_negative <- exp(wald(log(a$lr_negative), sqrt(1 / fn - 1 / (tp + fn) + 1 / tn - 1 / (fp + tn))))
  }
  for (focus in c("specificity", "sensitivity")) {
    key <- paste0("partial_auc_", focus); from <- given[[paste0("min_", focus)]]; chance <- (1 - from)^2 / 2
    value <- (1 + (a[[key]][1] - chance) / (1 - from - chance)) / 2
    if (simple) value <- auc(curve, partial.auc = c(from, 1), partial.auc.focus = focus, partial.auc.correct = TRUE,
                             allow.invalid.partial.auc.correct = TRUE)
    a[[paste0(key, "_standardised")]] <- value
  }
  a
}

# All that depends on the event rate, with the two classes weighted to the prevalence.
at_prevalence <- function(y, p, w, probability) {
  K <- given$prevalence; P <- weighted.mean(y, w); w <- w * ifelse(y == 1, K / P, (1 - K) / (1 - P))
  a <- decisions(y, p, w, FALSE, probability)
  a <- a[names(a) %in% c("average_precision", "flagged_share", "mcc", "net_benefit", "interventions_avoided")]
  if (!probability) return(a)
  regress <- function(formula) coef(glm(formula, quasibinomial, weights = w, control = exact))
  brier <- weighted.mean((y - p)^2, w); expected <- weighted.mean(p, w)
  c(a, list(expected_risk = expected, oe_ratio = K / expected, bias = K - expected, brier = brier,
            scaled_brier = 1 - brier / (K * (1 - K)), log_loss = weighted.mean(-dbinom(y, 1, p, log = TRUE), w),
            calibration_intercept = regress(y ~ offset(qlogis(p))), calibration_slope = regress(y ~ qlogis(p))[2],
            ici = weighted_ici(y, p, w)))
}

# Local quadratics whose windows hold three quarters of the weight, where loess's hold three quarters of the rows.
weighted_ici <- function(y, p, w) {
  span <- floor(sum(w > 0) * 0.75 + 1e-5) / sum(w > 0)
  smooth <- function(at) {
    far <- abs(p - at); reach <- min(far[sapply(far, function(d) sum(w[far <= d])) >= span * sum(w) - 1e-9])
    x <- p - at
    coef(lm(y ~ x + I(x^2), weights = w * pmax(1 - (far / reach)^3, 0)^3))[1]
  }
  weighted.mean(abs(sapply(p[w > 0], smooth) - p[w > 0]), w[w > 0])
}

liability <- function(y, score, w) {
  K <- given$prevalence; h2 <- given$heritability; P <- weighted.mean(y, w)
  cut <- qnorm(1 - K); height <- dnorm(cut); i <- height / K; v <- -height / (1 - K)
  C <- K^2 * (1 - K)^2 / (height^2 * P * (1 - P)); m <- i * (P - K) / (1 - K)
  R2 <- summary(lm(y ~ score, weights = w))$r.squared
  r2 <- C * R2 / (1 + C * m * (m - cut) * R2)
  highest <- function(h) pnorm((i - v) * h / sqrt(h * (2 - h * i * (i - cut) - h * v * (v - cut))))
  list(r2_liability = r2, auc_max = highest(h2), genetic_variance_explained = r2 / h2,
       r2_from_auc = uniroot(function(h) highest(h) - pair_auc(y, score, w), c(1e-6, 1), tol = 1e-13)$root)
}

binary <- function(d, probability) {
  y <- d$observed; p <- d$predicted; w <- weight_of(d); simple <- is_simple(d); n <- length(y)
  regress <- function(formula, link = "logit") glm(formula, quasibinomial(link), weights = w, control = exact)
  coefficient <- function(fit, k) {
    if (simple) wald(coef(fit)[k], sqrt(summary(fit, dispersion = 1)$cov.scaled[k, k])) else coef(fit)[k]
  }
  mean_of <- function(x) if (simple) t_interval(x) else weighted.mean(x, w)
  a <- c(decisions(y, p, w, simple, probability), liability(y, if (probability) qnorm(p) else p, w))
  a$event_rate <- if (simple) wilson(sum(y), n) else weighted.mean(y, w)
  b <- list(); adjusted <- at_prevalence(y, p, w, probability)
  if (simple) {
    test <- roc.test(roc(y, p, direction = "<", quiet = TRUE), roc(y, d$other, direction = "<", quiet = TRUE))
    b$auc <- c(-diff(test$estimate), test$conf.int, test$p.value)
  }
  if (!probability) {
    a$or_per_sd <- exp(coefficient(regress(y ~ I(p / sqrt(variance(p, w)))), 2))
    return(list(answers = a, comparisons = b, adjusted = adjusted))
  }
  loss <- function(p) -dbinom(y, 1, p, log = TRUE)
  claimed <- function(eta) variance(eta, w) / (variance(eta, w) + 1)
  a <- c(a, list(
    expected_risk = weighted.mean(p, w),
    bias = mean_of(y - p), brier = mean_of((y - p)^2), log_loss = weighted.mean(loss(p), w),
    scaled_brier = 1 - weighted.mean((y - p)^2, w) / variance(y, w), oe_ratio = sum(w * y) / sum(w * p),
    calibration_intercept = coefficient(regress(y ~ offset(qlogis(p))), 1),
    calibration_slope = coefficient(regress(y ~ qlogis(p)), 2),
    r2_probit = claimed(qnorm(p)), r2_probit_refit = claimed(predict(regress(y ~ qnorm(p), "probit")))))
  if (simple) {
    a$oe_ratio <- exp(wald(log(a$oe_ratio), sd(y / mean(y) - p / mean(p)) / sqrt(n)))
    a <- c(a, loess_gaps(y, p))
    b$brier <- paired_t((y - p)^2, (y - d$other)^2)
    b$log_loss <- paired_t(loss(p), loss(d$other))
  }
  list(answers = a, comparisons = b, adjusted = adjusted)
}

# Williams' t as in Steiger 1980, and Zou's 2007 interval for overlapping correlations.
williams <- function(y, p, other, n) {
  r <- cor(y, p); s <- cor(y, other); u <- cor(p, other)
  one <- tanh(wald(atanh(r), 1 / sqrt(n - 3)))[2:3]; two <- tanh(wald(atanh(s), 1 / sqrt(n - 3)))[2:3]
  t <- (r - s) * sqrt((n - 1) * (1 + u) /
    (2 * (n - 1) / (n - 3) * det(cor(cbind(y, p, other))) + ((r + s) / 2)^2 * (1 - u)^3))
  k <- ((u - r * s / 2) * (1 - r^2 - s^2 - u^2) + u^3) / ((1 - r^2) * (1 - s^2))
  reach <- function(e, f) sqrt(e^2 + f^2 - 2 * k * e * f)
  c(r - s + c(0, -reach(r - one[1], two[2] - s), reach(one[2] - r, s - two[1])), 2 * pt(-abs(t), n - 3))
}

continuous <- function(d) {
  y <- d$observed; p <- d$predicted; w <- weight_of(d); n <- length(y); whole <- d$whole
  line <- lm(y ~ p, weights = w); r <- correlation(y, p, w); mse <- weighted.mean((y - p)^2, w)
  parallel <- lm(y ~ p + factor(d$groups), weights = w)
  within <- function(x) resid(lm(x ~ factor(d$groups), weights = w))
  ranks <- function(x) drop(beats(x, x) %*% w)
  places <- ceiling(round(given$top * n, 9)) * mean(w)
  picked <- function(x) sapply(x, function(v) min(1, max(0, (places - sum(w[x > v])) / sum(w[x == v]))))
  gain <- function(x) weighted.mean(y, w * picked(x)) - weighted.mean(y, w)
  a <- c(decisions(as.numeric(y >= given$outcome_cut), p, w, is_simple(d), FALSE), list(
    r2_correlation = r^2, slope_within = coef(parallel)[2],
    pearson = r, pearson_within = correlation(within(y), within(p), w), spearman = correlation(ranks(y), ranks(p), w),
    intercept = coef(line)[1], slope = coef(line)[2], bias = weighted.mean(y - p, w),
    mse = mse, rmse = sqrt(mse), mae = weighted.mean(abs(y - p), w), rmse_sd = sqrt(mse / variance(y, w)),
    residual_sd = sqrt(mse * n / (n - given$parameters)), r2 = 1 - mse / variance(y, w),
    r2_variance = variance(p, w) / (variance(p, w) + variance(y - p, w)),
    mse_bias = weighted.mean(y - p, w)^2, mse_slope = variance(fitted(line) - p, w),
    mse_noise = weighted.mean(resid(line)^2, w), coincidence = sum(w * pmin(picked(y), picked(p))) / places,
    selection_differential = gain(p), selection_efficiency = gain(p) / gain(y),
    lr_bias = weighted.mean(p - whole, w), lr_dispersion = coef(lm(whole ~ p, weights = w))[2],
    lr_rho = correlation(whole, p, w), lr_accuracy = sqrt(covariance(whole, p, w) / given$genetic_variance)))
  b <- list()
  if (is_simple(d)) {
    a$pearson <- c(cor(y, p), cor.test(y, p)$conf.int); a$spearman <- cor(y, p, method = "spearman")
    a$intercept <- c(a$intercept, confint(line)[1, ]); a$slope <- c(a$slope, confint(line)[2, ])
    a$bias <- t_interval(y - p); a$slope_within <- c(a$slope_within, confint(parallel)[2, ])
    b <- list(mse = paired_t((y - p)^2, (y - d$other)^2), mae = paired_t(abs(y - p), abs(y - d$other)))
    a$r2_correlation <- c(summary(line)$r.squared, pmax(a$pearson[2:3], 0)^2)
    b$pearson <- williams(y, p, d$other, n)
  }
  a$genetic_accuracy <- a$pearson / sqrt(given$heritability)
  a$coincidence_index <- (a$coincidence - places / sum(w)) / (1 - places / sum(w))

  totals <- rowSums(sapply(split(seq_len(n), d$groups), function(rows) {
    y <- y[rows]; p <- p[rows]; w <- w[rows]; places <- ceiling(round(given$top * length(rows), 9)) * mean(w)
    picked <- function(x) sapply(x, function(v) min(1, max(0, (places - sum(w[x > v])) / sum(w[x == v]))))
    gain <- function(x) sum(w * picked(x) * (y - weighted.mean(y, w)))
    c(kept = places, found = sum(w * pmin(picked(y), picked(p))), gain = gain(p), best = gain(y))
  }))
  q <- totals["kept"] / sum(w); found <- totals["found"] / totals["kept"]
  adjusted <- c(at_prevalence(as.numeric(y >= given$outcome_cut), p, w, FALSE), list(
    genetic_accuracy = a$pearson_within / sqrt(given$heritability), coincidence = found,
    coincidence_index = (found - q) / (1 - q), selection_differential = totals["gain"] / totals["kept"],
    selection_efficiency = totals["gain"] / totals["best"]))
  paired <- list()
  if (is_simple(d)) {
    paired$pearson_within <- williams(within(y), within(p), within(d$other), n - length(unique(d$groups)) + 1)
    paired$genetic_accuracy <- paired$pearson_within / c(rep(sqrt(given$heritability), 3), 1)
  }
  misses <- resid(lm(y ~ offset(p), weights = w))
  deviation <- list(mse = weighted.mean(misses^2, w), mae = weighted.mean(abs(misses), w),
                    r2 = 1 - weighted.mean(misses^2, w) / variance(y, w), r2_correlation = r^2)
  list(answers = a, comparisons = b, adjusted = adjusted, adjusted_comparisons = paired, deviation = deviation)
}

survival <- function(d, h) {
  time <- d$time; event <- d$event; p <- d$risk; w <- weight_of(d); simple <- is_simple(d); n <- length(p)
  competing <- any(event == 2); case <- event == 1 & time <= h; x <- log(-log(1 - p))
  # G just before each time, with events moved a hair earlier than the censorings that they tie with.
  uncensored <- survfit(Surv(time - 1e-5 * (event > 0), event == 0) ~ 1, weights = w)
  G <- function(t) stepfun(uncensored$time, c(1, uncensored$surv))(t - 1e-6)
  v <- w * ifelse(event > 0 | time >= h, 1 / G(pmin(time, h)), 0)
  risk <- summary(survfit(Surv(time, factor(event, 0:2)) ~ 1, weights = w, se.fit = FALSE), times = h)$pstate[2]
  brier <- weighted.mean((case - p)^2, v)
  a <- c(decisions(as.numeric(case), p, v, FALSE, TRUE), list(
    expected_risk = weighted.mean(p, w),
    observed_risk = risk, oe_ratio = risk / weighted.mean(p, w), bias = risk - weighted.mean(p, w),
    brier = brier, scaled_brier = 1 - brier / (risk * (1 - risk))))
  b <- list(); adjusted <- at_prevalence(as.numeric(case), p, v, TRUE)
  adjusted[c("log_loss", "calibration_intercept")] <- NULL
  if (simple) {
    scores <- Score(list(other = d$other, model = p), Hist(time, event) ~ 1, data.frame(time, event), times = h,
                    cause = 1, null.model = FALSE)
    a$auc <- on_logit(scores$AUC$score$AUC[2], scores$AUC$score$se[2])
    a$brier <- wald(scores$Brier$score$Brier[2], scores$Brier$score$se[2])
    b$auc <- tested(scores$AUC$contrasts$delta.AUC, scores$AUC$contrasts$se)
    b$brier <- tested(scores$Brier$contrasts$delta.Brier, scores$Brier$contrasts$se)
  }
  if (competing) {
    later <- outer(time, time, "<") | (outer(time, time, "==") & outer(case, event == 0, "&"))
    pairs <- outer(w * case / G(time)^2, w) * later +
      outer(w * case / G(time), w * (event == 2) / G(time)) * outer(time, time, ">=")
    a$wolbers_c <- sum(pairs * beats(p, p)) / sum(pairs)
    if (simple) {
      without <- function(i) summary(survfit(Surv(time, factor(event, 0:2)) ~ 1, subset = -i), times = h)$pstate[2]
      pseudo <- n * risk - (n - 1) * sapply(seq_len(n), without)
      fit <- glm(pseudo ~ x, quasi("cloglog", "constant"), start = c(0, 1), mustart = p, control = exact)
      a <- c(a, list(calibration_slope = wald(coef(fit)[2], sqrt(sandwich(fit)[2, 2]))), loess_gaps(pseudo, p))
    }
    return(list(answers = a, comparisons = b, adjusted = adjusted))
  }
  index <- function(score, ...) {
    concordancefit(Surv(time, event), score, weights = w, reverse = TRUE, influence = 1, ...)
  }
  for (key in c("harrell_c", "uno_c")) {
    both <- lapply(list(p, d$other), function(score) {
      if (key == "uno_c") index(score, timewt = "n/G2", ymax = h) else index(score)
    })
    a[[key]] <- if (simple) on_logit(both[[1]]$concordance, sqrt(both[[1]]$var)) else both[[1]]$concordance
    if (simple) b[[key]] <- tested(both[[1]]$concordance - both[[2]]$concordance,
                                   sqrt(sum((both[[1]]$dfbeta - both[[2]]$dfbeta)^2)))
  }
  cox <- coxph(Surv(pmin(time, h), case) ~ x, weights = w)
  a$calibration_slope <- if (simple) c(coef(cox), confint(cox)) else coef(cox)
  if (simple) {
    basis <- rcspline.eval(x, quantile(x, c(0.1, 0.5, 0.9)), inclx = TRUE)
    bent <- data.frame(time = pmin(time, h), case, first = basis[, 1], second = basis[, 2])
    curves <- survfit(coxph(Surv(time, case) ~ first + second, bent, model = TRUE), newdata = bent)
    a <- c(a, gaps(abs(1 - drop(summary(curves, times = h)$surv) - p)))
  }
  list(answers = a, comparisons = b, adjusted = adjusted)
}

categorical <- function(d) {
  p <- d$predicted; w <- if (is_simple(d)) rep(1, nrow(p)) else d$weights
  classes <- !is.matrix(d$observed); q <- if (classes) diag(3)[d$observed + 1, ] else d$observed
  losses <- function(p) list(
    kl_divergence = rowSums(ifelse(q > 0, q * log(q / p), 0)), log_loss = -rowSums(q * log(p)),
    brier = rowSums((q - p)^2), rps = colSums(apply(q - p, 1, cumsum)^2) / 2)
  a <- lapply(losses(p), weighted.mean, w)
  if (classes) {
    top <- p == apply(p, 1, max)
    a$accuracy <- weighted.mean(rowSums(top * q) / rowSums(top), w)
    cells <- t(q * w) %*% (top / rowSums(top)); dimnames(cells) <- list(0:2, 0:2)
    agreement <- suppressWarnings(psych::cohen.kappa(cells))
    a$balanced_accuracy <- mean(diag(cells) / rowSums(cells))
    a$kappa <- agreement$kappa; a$kappa_weighted <- agreement$weighted.kappa
    if (is_simple(d)) {
      colnames(p) <- 0:2
      a$auc <- multiclass.roc(factor(d$observed), p, direction = ">")$auc
    }
  }
  list(answers = a, comparisons = if (is_simple(d)) Map(paired_t, losses(p), losses(d$other)) else list())
}

draw <- function(family, tied) {
  signal <- rnorm(rows); rival <- 0.6 * signal + rnorm(rows, sd = 0.6)
  risk <- function(x) if (tied) pmin(pmax(round(plogis(x), 1), 0.1), 0.9) else round(plogis(x), 5)
  number <- function(x) if (tied) round(2 * x) / 2 else round(x, 4)
  if (family %in% c("probability", "score")) {
    as <- if (family == "score") number else risk
    return(list(observed = rbinom(rows, 1, plogis(signal - 0.4)), predicted = as(signal), other = as(rival)))
  }
  if (family == "continuous") {
    return(list(observed = number(0.8 * signal + rnorm(rows)), predicted = number(signal), other = number(rival),
                whole = number(signal + rnorm(rows, sd = 0.5)), groups = sample(3, rows, TRUE)))
  }
  if (family %in% c("survival", "competing")) {
    exits <- cbind(rexp(rows, 0.12), rexp(rows, 0.15 * exp(signal)), if (family == "competing") rexp(rows, 0.1))
    time <- apply(exits, 1, min)
    return(list(time = if (tied) ceiling(time) else round(time, 4) + 1e-4, event = apply(exits, 1, which.min) - 1,
                risk = risk(signal), other = risk(rival)))
  }
  chances <- function(x) {
    sides <- round(exp(cbind(-x, x)) / (exp(-x) + 1 + exp(x)) * 0.7 + 0.1, if (tied) 1 else 3)
    round(cbind(sides[, 1], 1 - rowSums(sides), sides[, 2]), 3)
  }
  p <- chances(signal)
  drawn <- t(apply(p, 1, function(row) rmultinom(1, if (family == "classes") 1 else 5, row)))
  list(observed = if (family == "classes") max.col(drawn) - 1 else drawn / 5, predicted = p, other = chances(rival))
}

study <- function(family, form) {
  d <- draw(family, form != "untied")
  # Score drops those censored exactly at the horizon, so only the weighted studies, which do not use it, have any.
  h <- if (form == "weights") 4 else 4.5
  if (form == "weights") d$weights <- round(runif(rows, 0.3, 3), 2)
  individuals <- d
  if (form == "counts") {
    d$counts <- sample(3, rows, TRUE); each <- rep(seq_len(rows), d$counts)
    individuals <- lapply(individuals, function(column) if (is.matrix(column)) column[each, ] else column[each])
  }
  found <- switch(family,
    probability = , score = c(kind = "binary", options = list(list(scale = family)),
                              binary(individuals, family == "probability")),
    continuous = c(kind = "continuous", continuous(individuals)),
    survival = , competing = c(kind = "survival", options = list(list(horizon = h)), survival(individuals, h)),
    c(kind = "categorical", options = list(list(ordered = TRUE)), categorical(individuals)))
  for (part in c("answers", "comparisons", "adjusted", "adjusted_comparisons", "deviation")) {
    found[[part]] <- lapply(found[[part, exact = TRUE]], function(x) I(as.numeric(x)))
  }
  c(name = paste(family, form), found[lengths(found) > 0], columns = list(d))
}

pooled <- function(spread) {
  errors <- round(runif(8, 0.1, 0.4), 3); values <- round(rnorm(8, 1, sqrt(errors^2 + spread^2)), 3)
  fit <- rma(values, sei = errors, method = "REML", test = "adhoc", control = list(threshold = 1e-12))
  new <- predict(fit, pi.type = "riley")
  list(values = values, errors = errors, mean = c(fit$b, fit$ci.lb, fit$ci.ub), between_variance = fit$tau2,
       new_group = c(new$pi.lb, new$pi.ub))
}

families <- c("probability", "score", "continuous", "survival", "competing", "classes", "proportions")
grid <- expand.grid(form = c("untied", "tied", "counts", "weights"), family = families, stringsAsFactors = FALSE)
json <- function(x) toJSON(x, auto_unbox = TRUE, digits = I(10))
lines <- function(items) paste0("[\n", paste(sapply(items, json), collapse = ",\n"), "\n]")
packages <- c("base", "pROC", "survival", "riskRegression", "rms", "sandwich", "metafor")
cat('{"versions": ', json(sapply(packages, function(name) format(packageVersion(name)), simplify = FALSE)),
    ',\n"given": ', json(given), ',\n"studies": ', lines(Map(study, grid$family, grid$form)),
    ',\n"pooled": ', lines(lapply(c(0, 0.1, 0.3, 1), pooled)), "}\n", file = "answers.json", sep = "")
source("survey_answers.R")
