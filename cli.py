"""`python cli.py ...` is `questengine ...`."""

from questengine.cli import launch

if __name__ == "__main__":
    raise SystemExit(launch())
