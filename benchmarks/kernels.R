# Times R on the columns that kernels.py wrote: Rscript kernels.R JOB FILE ROWS. Prints the best of a few runs, in seconds.
arguments <- commandArgs(trailingOnly = TRUE)
job <- arguments[1]
rows <- as.integer(arguments[3])
packages <- list(uno = "survival", horizon = c("survival", "prodlim", "riskRegression"), binary = c("pROC", "rms"),
                 survival = c("survival", "prodlim", "riskRegression"))[[job]]
if (!all(suppressMessages(sapply(packages, require, character.only = TRUE, quietly = TRUE)))) quit(status = 3)

d <- as.data.frame(matrix(readBin(arguments[2], "double", 3 * rows), rows))
names(d) <- c("time", "event", "risk")
horizon <- 5

# Scores and times compare exactly on both sides, so R is spared its search for near ties.
harrell <- function() concordance(Surv(time, event) ~ risk, d, reverse = TRUE, timefix = FALSE)
uno <- function() concordance(Surv(time, event) ~ risk, d, reverse = TRUE, timefix = FALSE, timewt = "n/G2", ymax = horizon)
score <- function() Score(list(d$risk), Hist(time, event) ~ 1, d, times = horizon, null.model = FALSE)
slope <- function() coxph(Surv(pmin(time, horizon), event == 1 & time <= horizon) ~ log(-log(1 - risk)), d)
run <- list(
  uno = uno,
  horizon = score,
  binary = function() list(ci.auc(roc(d$event, d$risk, quiet = TRUE)), val.prob(d$risk, d$event, pl = FALSE)),
  survival = function() list(harrell(), uno(), score(), slope())
)[[job]]
cat(min(replicate(2, system.time(run())[["elapsed"]])))
