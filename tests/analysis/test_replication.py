import numpy as np
import pandas as pd
import pytest

import party_loyalty
from party_loyalty import replication
from party_loyalty.analysis.replication.speech_gains import speech_gains
from party_loyalty.cli import main
from party_loyalty.data_prep import long_votes

QUESTIONS = ["On Passage", "On Agreeing to the Amendment"]
MASSIE = 56


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    """A simulated 113th and 114th in Voteview's layout, in which some Republicans have rebels' ids."""
    folder = tmp_path_factory.mktemp("house")
    votes = long_votes(party_loyalty.simulate(60, 200, 2, signal_share=0.3, turnover=0.1, seed=2).data)
    groups = [party_loyalty.load_group(name) for name in ("freedom_caucus_2015", "boehner_2015_rebels")]
    rebels = pd.concat([group["legislator"][:6] for group in groups]).unique()
    votes["icpsr"] = votes["legislator"].replace(dict(zip(range(2, 60, 2), rebels, strict=False)))
    votes = votes.assign(congress=votes["congress"] + 112, chamber="House")
    for congress, term in votes.groupby("congress"):
        members = term.drop_duplicates("icpsr").assign(state_abbrev="OH", district_code=1, bioguide_id="")
        members.loc[members["icpsr"] == MASSIE, "bioguide_id"] = "M001184"
        members["party_code"] = members["party"].map({"D": 100, "R": 200})
        members["bioname"] = "MEMBER, " + members["icpsr"].astype(str)
        rollcalls = term.drop_duplicates("rollnumber").assign(date=f"{1787 + 2 * congress}-06-01")
        rollcalls["vote_question"] = np.resize(QUESTIONS, len(rollcalls))
        tables = {
            "members": members,
            "rollcalls": rollcalls,
            "votes": term.assign(cast_code=3 - 2 * term["vote"]),
        }
        for kind, table in tables.items():
            table.drop(columns=["legislator", "vote"]).to_csv(folder / f"H{congress}_{kind}.csv", index=False)
    positions = votes.query("signal != 0").rename(columns={"signal": "direction"})
    positions = positions[["congress", "rollnumber", "party", "direction"]].drop_duplicates()
    positions.to_csv(folder / "positions.csv", index=False)
    return folder


@pytest.fixture(scope="module")
def options(house):
    return {"data_dir": house, "positions": house / "positions.csv", "cores": 1, "progress": False}


@pytest.fixture(scope="module")
def result(options, tmp_path_factory):
    return party_loyalty.replicate(tmp_path_factory.mktemp("replication"), replicates=3, **options)


def command(house, out, *more):
    return [
        "replicate",
        "--data",
        str(house),
        "--positions",
        str(house / "positions.csv"),
        "--out",
        str(out),
        *more,
    ]


def test_every_table_and_figure_is_written(result):
    tables = {f"table{number}.{ending}" for number in "1234" for ending in ("csv", "tex")}
    assert {path.name for path in (result.folder / "tables").iterdir()} == tables
    # Figure 7's members are not in this chamber.
    names = ["chamber", *(f"figure{number}" for number in [*"123456", "4-mv"])]
    figures = {f"{name}.{ending}" for name in names for ending in ("pdf", "png")}
    for folder in (result.folder, result.folder / "independent"):
        assert {path.name for path in (folder / "figures").iterdir()} == figures
    assert pd.read_csv(result.folder / "checks" / "holdout.csv")["prior"].nunique() == 3


def test_every_claim_gets_a_verdict_under_both_priors(result):
    claims = pd.read_csv(result.folder / "claims.csv")
    assert result.converged
    assert (claims.groupby("claim")["prior"].nunique() == 2).all()
    assert set(claims["verdict"]) == {"holds", "differs", "cannot be tested"}
    assert claims.loc[claims["claim"].str.endswith("Caucus"), "ours"].str.contains("placebos").all()
    assert "supplied by the user" in result.summary()


def test_the_rebellions_are_predicted_from_earlier_votes_of_those_who_stayed(result, house):
    run = result.runs["random-walk"]
    assert run.data["congress"].values.tolist() == [113]
    stayed = run.scores["legislator"].isin(pd.read_csv(house / "H114_members.csv")["icpsr"])
    republicans = run.scores["party"] == "R"
    assert (republicans & ~stayed).any()
    assert (pd.read_csv(result.folder / "tables" / "table2.csv")["n"] == (republicans & stayed).sum()).all()


def test_finished_fits_are_reused(result, options):
    data = party_loyalty.load_voteview(113, data_dir=options["data_dir"], positions=options["positions"])
    again = replication._reusable(result.folder / "fits" / "none", data, "none", seed=0, overwrite=False)
    assert again.info == result.runs["none"].info
    other = party_loyalty.data_prep.with_positions(data, pd.read_csv(options["positions"])[5:])
    with pytest.raises(FileExistsError, match="other data"):
        replication._reusable(
            result.folder / "fits" / "independent", other, "independent", seed=0, overwrite=False
        )


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--seed", "1"], "--overwrite"),
        (["--congress", "113-114"], "must be 113"),
        (["--replicates", "-1"], "at least 0"),
    ],
)
def test_bad_options_are_refused(result, house, capsys, more, message):
    assert main(command(house, result.folder, *more)) == 1
    assert message in capsys.readouterr().err


def test_a_folder_of_other_files_is_refused(house, tmp_path, capsys):
    (tmp_path / "claims.csv").write_text("mine")
    (tmp_path / "fits").mkdir()
    assert main(command(house, tmp_path)) == 1
    assert "no earlier replication" in capsys.readouterr().err


def test_the_alternatives_cover_the_later_houses_too(result):
    table = pd.read_csv(result.folder / "alternatives" / "speech_gains.csv")
    assert table["congress"].tolist() == [113, 114]
    assert set(table["verdict"]) == {"too few placebos"}


def test_the_alternatives_alone(house, tmp_path, capsys):
    assert (
        main(command(house, tmp_path, "--only-alternatives", "--congress", "114", "--replicates", "0")) == 0
    )
    assert {path.name for path in tmp_path.rglob("*.*")} == {"ideology_ranks.csv", "ideology_ranks.tex"}
    data = party_loyalty.load_voteview(114, data_dir=house, positions=[])
    scores = party_loyalty.fit(data, "none", method="mode").scores.query("party == 'R'")
    ranks = scores.set_index("legislator")["ideal_point"].rank(ascending=False)
    (row,) = pd.read_csv(tmp_path / "alternatives" / "ideology_ranks.csv").itertuples()
    assert (row.member, row.no_loyalty, row.out_of) == ("Massie", ranks[MASSIE], len(ranks))
    assert "Massie" in capsys.readouterr().out


@pytest.mark.parametrize(("truth", "verdict"), [("independent", "stand out"), ("none", "like placebos")])
def test_speeches_add_something_only_where_members_follow_them(truth, verdict):
    data = party_loyalty.simulate(60, 200, 1, prior=party_loyalty.Prior(truth, dimensions=2)).data
    assert speech_gains(data, 19, seed=0)["verdict"] == verdict
