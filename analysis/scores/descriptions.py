"""What each column of the scores holds, within the 80 characters of a Stata label."""

import re

_DESCRIPTIONS = {
    "draw": "Posterior draw, shared by all seats",
    "chain": "Chain of the draw",
    "chamber": "Chamber",
    "congress": "Congress, or term",
    "legislator": "Member's identifier (ICPSR for Voteview's votes)",
    "name": "Member's name",
    "party": "Party",
    "ideal_point": "Ideal point (mean 0 and sd 1 over members)",
    "ideal_point_sd": "Posterior sd of the ideal point",
    "delta": "Loyalty on the probit scale (0 = average co-partisan)",
    "delta_sd": "Posterior sd of delta",
    "loyalty": "Loyalty, 0 to 100 (50 = average co-partisan)",
    "loyalty_low": "Loyalty, lower end of the 95% interval",
    "loyalty_high": "Loyalty, upper end of the 95% interval",
    "signal_votes": "Votes cast where the party had a position",
    "defections": "Votes cast against the party's position",
    "expected_defections": "Defections expected at a loyalty of 50",
    "verdict": "Whether the interval excludes 50, or why there is no score",
    "leans_on_other_terms": "The score rests mostly on the member's other terms",
    "is_leader": "Led the party in this term",
    "ever_leader": "Led the party in any term of the fit",
    "circular": "The score rests on the member's own positions: leave it out",
    "evidence": "Kinds of evidence for the party's positions",
    "bioguide_id": "Identifier in the Biographical Directory of Congress",
    "state": "State",
    "term": "The term's name in the source",
    "district": "District (Voteview's code; 0 in the Senate)",
    "start_year": "Year in which the Congress began",
    "end_year": "Year in which the Congress ended",
    "in_majority": "The member's party held the chamber",
    "rank": "Rank by loyalty within party and Congress (1 = most loyal)",
    "out_of": "Members ranked in that party and Congress",
    "two_dim_era": "Years of the Congresses fitted together in two dimensions",
    "two_dim_ideal_point_2": "two_dim: Ideal point on the second dimension",
    "party_unity": "Percentage of party unity votes cast with the party",
}


def describe(column: str) -> str:
    """Empty if unknown. A further dimension's or principal's column is described as the first one's is."""
    if dimension := re.fullmatch(r"ideal_point_(\d+)(_sd)?", column):
        return f"{_DESCRIPTIONS['ideal_point' + (dimension[2] or '')]}, dimension {dimension[1]}"
    words = column.split("_")
    for cut in range(len(words)):
        if found := _DESCRIPTIONS.get("_".join(words[cut:])):
            return f"{'_'.join(words[:cut])}: {found}"[:80] if cut else found
    return ""
