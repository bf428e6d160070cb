"""Do loyal members of the House get more done, or sit on better committees?

    python benchmarks/loyalty_pays.py CELHouse93to115.csv [--signal party-line] [--out tables/pays]

The file is Volden and Wiseman's Legislative Effectiveness Scores, with its variable labels as headers.
"""

import argparse

import pandas as pd

import party_loyalty
from party_loyalty import analysis

COLUMNS = {
    "ICPSR number, according to Poole and Rosenthal": "icpsr",
    "Congress number": "congress",
    "Legislative Effectiveness Score (1-5-10)": "effectiveness",
    "1 = Member of Appropriation, Rules, or Ways and Means": "power_committee",
    "Total bills became law": "laws",
    "1 = majority party member": "majority",
    "Seniority, number of terms served counting current": "seniority",
    "Percent vote received to enter this Congress": "vote_share",
}
TERMS = "loyalty + party * ideal_point + majority + seniority + vote_share"
OUTCOMES = {"effectiveness": "linear", "power_committee": "logit", "laws": "count"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file")
    parser.add_argument("--signal", nargs=1, default=[], help="which published scores")
    parser.add_argument("--out", metavar="STEM", help="write STEM.csv and STEM.tex")
    args = parser.parse_args()
    outcomes = pd.read_csv(args.file, usecols=list(COLUMNS)).rename(columns=COLUMNS).assign(chamber="house")
    scores = party_loyalty.published_scores(*args.signal).query("party in ['D', 'R']")
    models = {
        name: analysis.regress(f"{name} ~ {TERMS}", outcomes, scores, family=family)
        for name, family in OUTCOMES.items()
    }
    print(*models.values(), sep="\n\n")
    print("\n| Outcome | Model | Ten points of loyalty | 95% interval | Rows |\n|---|---|---|---|---|")
    for name, model in models.items():
        slope, low, high = 10 * model.coefficients.loc["loyalty", ["estimate", "low", "high"]]
        print(f"| `{name}` | {model.family} | {slope:.3f} | {low:.3f} to {high:.3f} | {model.n:,} |")
    if args.out:
        analysis.save_table(analysis.regression_table(models), args.out, caption="Does loyalty pay?")


if __name__ == "__main__":
    main()
