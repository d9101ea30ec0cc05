"""`python cli.py ...` is `questengine ...`."""

from questengine.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
