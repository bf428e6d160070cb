"""Run folders: which files are a run's, how they are replaced, and their formats."""
