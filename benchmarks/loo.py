"""The peak memory of Run.loo on a panel of Houses, with the run in memory. The fit is a short one."""

import argparse
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import party_loyalty

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="a folder of Voteview's files")
    parser.add_argument("--congress", default="103-113")
    parser.add_argument("--run", help="measure this run folder, in place of a new fit")
    args = parser.parse_args()
    if args.run:
        print(party_loyalty.open_run(args.run).loo())
        print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB")
        sys.exit()
    with tempfile.TemporaryDirectory() as scratch:  # each step in its own process, so that peaks stay apart
        run, data = str(Path(scratch, "run")), ["--data", args.data] if args.data else []
        options = ["--congress", args.congress, *data, "--max-draws", "100", "--cores", "1", "--out", run]
        subprocess.run([sys.executable, "-m", "party_loyalty", "fit", *options], capture_output=True)
        subprocess.run([sys.executable, __file__, "--run", run], check=True)
