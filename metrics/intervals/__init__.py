"""From a statistic and the way its rows were sampled to an interval or a paired test."""
