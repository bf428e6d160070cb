"""Real chambers whose positions are announced by others than the House's leaders."""

import pandas as pd

from party_loyalty import fit, load_votes, load_voteview


def test_the_senate_and_the_president(shared):
    data = load_voteview(111, chamber="senate", data_dir=shared / "formats", positions="president")
    run = fit(data, progress=False)
    assert run.converged
    assert (run.data.sizes["rollcall"], (run.data["signal"] != 0).sum()) == (638, 109)
    assert set(run.scores.query("party != 'D'")["verdict"]) == {"no_signal"}
    assert run.scores.nsmallest(2, "loyalty")["name"].str.match("FEINGOLD|McCASKILL").all()


def test_brazils_instructions(shared):
    folder = shared / "brazil" / "lula1"
    votes = pd.read_csv(
        folder / "votos.csv.bz2", sep=";", header=0, names=["rollcall", "name", "vote", "party"]
    )
    votes["party"] = votes["party"].replace({"DEM": "PFL", "PPB": "PP"})  # two parties changed their names
    bills = pd.read_csv(folder / "proposicoes.csv.bz2", sep=";", index_col="ID_VOTACAO")
    votes["description"] = votes["rollcall"].map(bills["EMENTA"])

    columns = ["rollcall", "date", "time", "bench", "direction"]
    positions = pd.read_csv(folder / "orientacoes.csv.bz2", sep=";", names=columns)
    benches = positions["bench"].str.removeprefix("Repr.").replace({"PPB": "PP"})
    positions = positions.assign(party=benches.str.split("/")).explode(
        "party"
    )  # a bloc speaks for its parties
    positions = positions[positions["party"].isin(votes["party"])]  # not the government or the minority

    neither = ["OBSTRUCAO", "ABSTENCAO", "PRESIDENTE", "Obstrução", "Abstenção", "Liberado"]
    codes = {"Sim": "yea", "NAO": "nay", "Não": "nay"} | dict.fromkeys(neither, "missing")
    data = load_votes(votes, positions, codes=codes, direction_codes=codes)
    run = fit(data, orient="PFL", method="mode", progress=False)
    assert run.converged
    assert run.identification.query("not supported")["party"].tolist() == ["PMN", "PMR", "PSL", "PTC"]
    assert run.scores["loyalty"].count() == 764
    assert run.scores["legislator"].duplicated().sum() > 150
    assert run.scores.groupby("party")["delta"].mean().abs().max() < 1e-4
