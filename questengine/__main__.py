"""`python -m questengine ...` is `questengine ...`."""

from questengine.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
