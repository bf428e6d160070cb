"""Rebuild the published scores, from a default fit for each signal and chamber, and the eras' fits.

python -m party_loyalty.published.rebuild RUNS [--data VOTEVIEW] [--out FOLDER] [--cores N]
"""

import argparse
import json
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
import xarray as xr

from party_loyalty.analysis.rivals.unity import party_unity
from party_loyalty.analysis.scores.keys import CAUCUS
from party_loyalty.analysis.scores.leaders import rankable
from party_loyalty.analysis.scores.majority import in_majority
from party_loyalty.analysis.scores.members import scores_by_seat
from party_loyalty.data_prep import load_voteview, provenance
from party_loyalty.data_prep.congresses import opening_day
from party_loyalty.data_prep.files.writing import write_csv, write_text
from party_loyalty.fitting import fit
from party_loyalty.folders.formats import data_digest
from party_loyalty.models.priors.settings import Prior
from party_loyalty.published import EDITIONS, Edition
from party_loyalty.run import Run, open_run

MOST_DRAWS = 5000
_SEAT = ["congress", "legislator", "party"]
_TWO_DIM = ["ideal_point", "ideal_point_2", "loyalty", "loyalty_low", "loyalty_high", "verdict"]


def published_table(run: Run) -> pd.DataFrame:
    """The scores of a fit of Voteview's votes, with what people merge on or ask next."""
    data, table = run.data, scores_by_seat(run)
    caucuses = rankable(table).groupby(CAUCUS)["loyalty"]
    start_year = table["congress"].map(lambda congress: int(opening_day(congress)[:4]))
    table.insert(0, "chamber", provenance(data)["chamber"])
    return table.assign(
        district=data["seat_district"].values,
        start_year=start_year,
        end_year=start_year + 2,
        in_majority=in_majority(data),
        rank=caucuses.rank(method="min", ascending=False),
        out_of=caucuses.transform("size"),
        party_unity=party_unity(data)["party_unity"].to_numpy(),
    )


def kept_run(data: xr.Dataset, prior: Prior, folder: Path, cores: int | None = None) -> Run:
    """The fit of ``data`` under ``prior``: the one in ``folder``, or else a new one that is saved there."""
    run = (
        open_run(folder)
        if folder.exists()
        else fit(data, prior, cores=cores, max_draws=MOST_DRAWS).save(folder)
    )
    own = replace(run.prior, free_line=None)  # the fit chooses those Congresses itself
    if (run.method, own, run.info["seed"], data_digest(run.data)) != ("mcmc", prior, 0, data_digest(data)):
        raise ValueError(f"{folder} is not a default fit of these votes; move it away to fit again")
    return run


def era_table(run: Run) -> pd.DataFrame:
    """The columns that a fit in two dimensions adds, by seat."""
    table = scores_by_seat(run).set_index(_SEAT)[_TWO_DIM]
    first, last = run.data["congress"].values[[0, -1]].tolist()
    table.insert(
        0, "era", f"{opening_day(first)[:4]}-{opening_day(last + 1)[:4]}"
    )  # 1-18 would pass for a date
    return table.add_prefix("two_dim_")


def rebuild(
    edition: Edition, runs: Path, out: Path, data_dir: Path | None = None, cores: int | None = None
) -> None:
    """Write an edition's table and records into ``out``. An era that did not converge has only its record."""
    tables, records, era_records = [], {}, []
    for chamber, record in edition.records.items():
        load = partial(load_voteview, chamber=chamber, data_dir=data_dir, positions=edition.positions)
        folder, eras = runs / f"{edition.positions}-{chamber}", []
        run = kept_run(load(edition.congresses), Prior(), folder, cores)
        if not run.converged:
            raise ValueError(f"{folder} did not converge; move it away to fit again")
        table, records[record] = published_table(run), run.info
        for era in edition.eras:
            run = kept_run(
                load(era), Prior(dimensions=2), Path(f"{folder}-two-dim-{era[0]}-{era[-1]}"), cores
            )
            eras += [era_table(run)] if run.converged else []
            era_records.append(run.info)
        tables.append(table.join(pd.concat(eras), on=_SEAT) if eras else table)
    # Six digits would store Monte Carlo error, which does not compress.
    write_csv(pd.concat(tables).round(3), out / edition.table, float_format="%.6g")
    for record, info in (records | ({edition.era_records: era_records} if era_records else {})).items():
        write_text(json.dumps(info, indent=2) + "\n", out / record)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("runs", type=Path, help="keeps the run folders; those already there are not refitted")
    parser.add_argument(
        "--data", type=Path, help="a folder of Voteview's files; by default they are downloaded"
    )
    parser.add_argument("--out", type=Path, default=Path(__file__).parent, help="by default, the package")
    parser.add_argument("--signal", choices=EDITIONS, action="append", help="rebuild only these scores")
    parser.add_argument("--cores", type=int)
    args = parser.parse_args()
    for name in args.signal or EDITIONS:
        rebuild(EDITIONS[name], args.runs, args.out, args.data, args.cores)


if __name__ == "__main__":
    main()
