"""The one rule for leaders, which every ranking, comparison and figure follows."""

import pandas as pd

from party_loyalty.analysis.naming import from_leaders


def leader_flags(seats: pd.DataFrame, *, walk: bool) -> pd.DataFrame:
    """``ever_leader`` and ``circular``, from ``legislator, is_leader, evidence``.

    A leader who states the party's position agrees with it whatever their loyalty, so the score is circular.
    The random walk carries it into all their other terms. The party line and the President's positions are
    not the leader's own, so under those a leader is scored like anyone else.
    """
    own_signal = seats["is_leader"] & seats["evidence"].map(
        lambda kinds: kinds != "" and any(map(from_leaders, kinds.split("+")))
    )
    flags = pd.DataFrame({"ever_leader": seats["is_leader"], "circular": own_signal})
    careers = flags.groupby(seats["legislator"]).transform("any")
    return careers if walk else careers.assign(circular=own_signal)


def rankable(scores: pd.DataFrame) -> pd.DataFrame:
    """The seats that have a score that is not circular."""
    return scores[scores["loyalty"].notna() & ~scores["circular"]]
