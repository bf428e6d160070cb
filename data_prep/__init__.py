"""Readers that build the vote Dataset."""

from party_loyalty.data_prep.covariates import with_covariates
from party_loyalty.data_prep.dataset import provenance
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.filters import Filters
from party_loyalty.data_prep.positions import read_positions
from party_loyalty.data_prep.principals import with_principal
from party_loyalty.data_prep.signals import with_positions
from party_loyalty.data_prep.sources.groups import load_group
from party_loyalty.data_prep.sources.leaders import read_leaders
from party_loyalty.data_prep.sources.tables import load_votes
from party_loyalty.data_prep.sources.voteview import load_voteview
from party_loyalty.data_prep.views import long_votes, select_congresses

__all__ = [
    "DataError",
    "Filters",
    "load_group",
    "load_votes",
    "load_voteview",
    "long_votes",
    "provenance",
    "read_leaders",
    "read_positions",
    "select_congresses",
    "with_covariates",
    "with_positions",
    "with_principal",
]
