"""``python -m party_loyalty``."""

from party_loyalty.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
