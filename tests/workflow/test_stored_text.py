import pandas as pd
import xarray as xr

from party_loyalty import fit, load_group, load_votes, open_run
from party_loyalty.data_prep import long_votes

LABEL = "whip\u2019s notice " * 20


def test_evidence_does_not_grow_with_its_longest_label(small_chamber, tmp_path):
    votes = long_votes(small_chamber.data)
    positions = votes.query("signal != 0").drop_duplicates(["congress", "rollnumber", "party"])
    positions = positions[["congress", "rollnumber", "party"]].assign(direction=positions["signal"])
    sizes = []
    for label in ("whip", LABEL.strip()):
        data = load_votes(votes.drop(columns="signal"), positions.assign(evidence=label))
        assert data["evidence"].nbytes <= 8 * data["evidence"].size
        folder = fit(data, method="mode", progress=False).save(tmp_path / str(len(label))).folder
        xr.testing.assert_identical(open_run(folder).data, data)
        sizes.append((folder / "data.nc").stat().st_size)
    assert sizes[1] - sizes[0] < len(positions) * len(LABEL) / 10


def test_the_names_of_terms_reach_the_scores(small_chamber, tmp_path):
    names = {1: "2009-11", 2: "2011-13"}
    votes = long_votes(small_chamber.data).drop(columns="signal")
    data = load_votes(votes.assign(congress=votes["congress"].map(names)))
    path = fit(data, method="mode", progress=False).save(tmp_path / "run").folder / "scores.csv"
    scores = pd.read_csv(path)
    assert scores["term"].tolist() == scores["congress"].map(names).tolist()
    assert set(load_group(path)["congress"]) == {1, 2}
