import pandas as pd

from party_loyalty import fit, load_voteview


def test_the_112th_matches_pscl(shared):
    """The reference is pscl::ideal 1.5.9 after 6,000 iterations, standardised to mean 0 and sd 1."""
    run = fit(load_voteview(112, data_dir=shared / "voteview"), "none", progress=False)
    reference = pd.read_csv(shared / "reference" / "ideal_points_112.csv")
    both = run.scores.merge(reference, left_on="legislator", right_on="icpsr")
    assert run.converged and len(both) > 435
    assert both["ideal_point"].corr(both["pscl_mean"]) >= 0.999
    assert 0.9 < (both["ideal_point_sd"] / both["pscl_sd"]).median() < 1.1


def test_ron_paul_is_found_at_his_likelier_mode(shared):
    """Integrating slowly from either side puts the mode at 1.4 10 or more log units above the one at 0.55."""
    data = load_voteview(107, data_dir=shared / "voteview")
    run = fit(data, "independent", seed=7, max_draws=2000, progress=False)
    assert run.converged
    assert 1.3 < run.estimates["ideal_point"].sel(legislator=14290) < 1.5


def test_a_party_line_score_is_not_just_the_ideal_point(shared):
    """With its levels pinned, the 30th Senate has a sound peak, far from which the Whigs' pulls run away."""
    run = fit(load_voteview(30, chamber="senate", data_dir=shared / "voteview"), progress=False)
    whigs = run.scores.query("party == 'Whig'")
    assert run.converged and run.prior.free_line == (30,)
    assert whigs["delta"].std() < 1 and abs(whigs["delta"].corr(whigs["ideal_point"])) < 0.8
