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
suppressMessages(library(peer, character.only = TRUE))
set.seed(1)

if (peer == "pscl") {
  chamber <- rollcall(votes)
  start <- if (file.exists(file.path(folder, "x"))) list(x = read("x", 1), b = read("b", 2)) else "eigen"
  took <- system.time(
    draws <- ideal(chamber, maxiter = iterations, burnin = 0, thin = 1, startvals = start)$x[, , 1]
  )
} else {
  took <- system.time(draws <- MCMCirt1d(votes, burnin = 0, mcmc = iterations, AB0 = 1 / 25))
}
stopifnot(ncol(draws) == nrow(votes))
writeBin(as.double(t(draws)), file.path(folder, "draws"))
writeLines(format(took[["user.self"]] + took[["sys.self"]]), file.path(folder, "seconds"))
