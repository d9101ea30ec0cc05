"""Scenarios: steps and expectations in the words of the `play` prompt, run on a scratch engine."""
