# Times R on the columns that kernels.py wrote: Rscript kernels.R JOB FILE NAME...
# Prints the elapsed and the processor seconds of the better of two runs.
arguments <- commandArgs(trailingOnly = TRUE)
columns <- arguments[-(1:2)]
suppressMessages(for (name in c("survival", "prodlim", "riskRegression", "rms")) library(name, character.only = TRUE))

all_rows <- as.data.frame(matrix(readBin(arguments[2], "double", file.size(arguments[2]) / 8), ncol = length(columns)))
names(all_rows) <- columns
horizon <- 5
risks_of <- function(d) as.list(d)[columns[startsWith(columns, "risk")]]
pooled_and_by_group <- function(job) function() lapply(c(list(all_rows), split(all_rows, all_rows$by)), job)

binary <- function(d) list(
  Score(risks_of(d), outcome ~ 1, d, null.model = FALSE, contrasts = TRUE),
  lapply(risks_of(d), val.prob, y = d$outcome, pl = FALSE)
)
# Scores and times compare exactly on both sides, so R is spared its search for near ties.
survival <- function(d) list(
  Score(risks_of(d), Hist(years, event) ~ 1, d, times = horizon, null.model = FALSE, contrasts = TRUE),
  lapply(risks_of(d), function(risk) list(
    concordance(Surv(years, event) ~ risk, d, reverse = TRUE, timefix = FALSE),
    coxph(Surv(pmin(years, horizon), event == 1 & years <= horizon) ~ log(-log(1 - risk)), d, timefix = FALSE)
  ))
)
uno <- function() {
  concordance(Surv(years, event) ~ risk_5y_1, all_rows, reverse = TRUE, timefix = FALSE, timewt = "n/G2", ymax = horizon)
}

run <- list(binary = pooled_and_by_group(binary), survival = pooled_and_by_group(survival), uno = uno)[[arguments[1]]]
times <- replicate(2, system.time(suppressWarnings(run())))
cat(min(times["elapsed", ]), min(times["user.self", ] + times["sys.self", ]))
