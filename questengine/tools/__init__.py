"""The workbench: clients of the engine."""
