"""One module for each command of the command line."""

NOT_CONVERGED = 3  # the exit status of a command that saved an unconverged fit
