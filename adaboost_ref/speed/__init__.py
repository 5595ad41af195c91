"""Shortcuts that give the literal answers sooner. A reader can skip this folder."""
