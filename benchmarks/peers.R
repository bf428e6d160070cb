# Run one R sampler on a matrix of votes, with this project's priors. benchmarks/peers.py calls it.
args <- commandArgs(trailingOnly = TRUE)
peer <- args[1]
folder <- args[2]
iterations <- as.integer(args[3])
read <- function(name, columns) {
  path <- file.path(folder, name)
  matrix(readBin(path, "double", file.size(path) / 8), ncol = columns, byrow = TRUE)
}
votes <- read("votes", as.integer(args[4]))
votes[is.nan(votes)] <- NA
suppressMessages(library(if (peer == "pscl") "pscl" else "MCMCpack", character.only = TRUE))
set.seed(1)

if (peer == "pscl") {
  chamber <- rollcall(votes)
  start <- if (file.exists(file.path(folder, "x"))) list(x = read("x", 1), b = read("b", 2)) else "eigen"
  took <- system.time(
    x <- ideal(chamber, d = as.integer(args[5]), maxiter = iterations, burnin = 0, thin = 1, startvals = start)$x
  )
  draws <- matrix(x, nrow(x))
} else if (peer == "dynamic") {
  dimnames(votes) <- lapply(dim(votes), seq_len)
  term <- (seq_len(ncol(votes)) - 1) %/% as.integer(args[5]) + 1
  took <- system.time(
    draws <- MCMCdynamicIRT1d(votes, term, burnin = 0, mcmc = iterations, A0 = 1 / 25, B0 = 1 / 25,
                              tau2.start = as.numeric(args[6])^2, store.item = FALSE)
  )
  draws <- draws[, startsWith(colnames(draws), "theta")]
} else {
  took <- system.time(draws <- MCMCirt1d(votes, burnin = 0, mcmc = iterations, AB0 = 1 / 25))
}
stopifnot(ncol(draws) %% nrow(votes) == 0)
writeBin(as.double(t(draws)), file.path(folder, "draws"))
writeLines(format(took[["user.self"]] + took[["sys.self"]]), file.path(folder, "seconds"))
