"""The search for a tree's best cut. Start with cuts.py."""
