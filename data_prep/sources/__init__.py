"""The places that votes, leaders and groups come from."""
