"""Predictions for many rows at once. Start with votes.py."""
