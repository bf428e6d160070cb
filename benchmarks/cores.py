"""One chain on one core and on two, with the share of its time that cannot be shared.

python benchmarks/cores.py --data DIR [--congress 103-113]

The projection for 16 cores gives each of four chains four of them, by Amdahl's law.
"""

import argparse
import time
from copy import copy

import numpy as np

from party_loyalty import load_voteview
from party_loyalty.models.design import make_design
from party_loyalty.models.sampler.chain import Chain, warm_up
from party_loyalty.models.sampler.plan import Plan
from party_loyalty.models.sampler.starts import rough_mode, spread_start
from party_loyalty.models.threads import crew, one_blas_thread

SWEEPS = 200


def run(chain: Chain, cores: int) -> tuple[float, np.ndarray]:
    chain, start = copy(chain), time.perf_counter()
    chain.rng = np.random.default_rng(1)
    with crew(cores):
        for _ in range(SWEEPS):
            chain.sweep()
    return time.perf_counter() - start, chain.state.members


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True)
    parser.add_argument("--congress", default="103-113")
    args, rng = parser.parse_args(), np.random.default_rng(0)
    design = make_design(load_voteview(args.congress, data_dir=args.data))
    with one_blas_thread():
        warm_up([chain := Chain(Plan(design), spread_start(design, rough_mode(design), rng), rng)])
        (one, alone), (two, shared) = run(chain, 1), run(chain, 2)
    serial = 2 * two / one - 1
    print(f"{one:.2f} s on one core and {two:.2f} s on two: {one / two:.2f}x")
    print(f"the same draws: {np.array_equal(alone, shared)}")
    print(f"serial share {serial:.0%}; a chain on four cores at most {1 / (serial + (1 - serial) / 4):.2f}x")


if __name__ == "__main__":
    main()
