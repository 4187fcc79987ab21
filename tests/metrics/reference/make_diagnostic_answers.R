# Writes R's answers for diagnostic tests to diagnostic_answers.json. Run in this folder.
suppressMessages({library(jsonlite); library(epiR); library(pROC)})

# Rows of each table: true positives, false positives, false negatives, true negatives.
tables <- list(c(20, 0, 3, 40), c(25, 6, 0, 41), c(12, 0, 0, 9), c(0, 4, 7, 30), c(397, 84, 54, 177))
score <- function(x, n, y, m) {
  found <- epiR:::zRRscore(c(x, n - x, y, m - y), 0.95)
  unname(found[2:3])
}
ratios <- lapply(tables, function(t) list(
  cells = t, lr_positive = score(t[1], t[1] + t[3], t[2], t[2] + t[4]),
  lr_negative = score(t[3], t[1] + t[3], t[4], t[2] + t[4])))

# Both, only the first, only the second, neither.
pairs <- lapply(list(c(1, 1, 7, 12), c(30, 3, 0, 2), c(319, 22, 78, 32)), function(t)
  list(cells = t, p = mcnemar.test(matrix(t, 2), correct = FALSE)$p.value))

# 3 with the event and 13 without have an indeterminate result.
wilson <- function(x, n) c(x / n, suppressWarnings(prop.test(x, n, correct = FALSE)$conf.int))
worst <- epi.tests(as.table(matrix(c(25, 7 + 13, 2 + 3, 40), 2, byrow = TRUE)), method = "wilson")$detail
row <- function(name) unlist(worst[worst$statistic == name, 2:4], use.names = FALSE)
indeterminate <- list(
  indeterminate_share = wilson(16, 90), sensitivity = wilson(25, 27), specificity = wilson(40, 47),
  sensitivity_worst_case = row("se"), specificity_worst_case = row("sp"),
  ppv_worst_case = row("pv.pos"), npv_worst_case = row("pv.neg"))

# Hanley and McNeil's ratings (1982, Radiology 143:29), from definitely normal to definitely abnormal.
rating <- ordered(c(rep(1:5, c(33, 6, 6, 11, 2)), rep(1:5, c(3, 2, 2, 11, 33))))
curve <- roc(rep(0:1, c(58, 51)), rating, direction = "<", quiet = TRUE)

write_json(list(ratios = ratios, pairs = pairs, indeterminate = indeterminate,
                rating = c(auc(curve), sqrt(var(curve)))), "diagnostic_answers.json", digits = I(10), auto_unbox = TRUE)
