"""Derive leaders' positions from the Congressional Record."""

from party_loyalty.data_prep.record.derive import derive_positions

__all__ = ["derive_positions"]
