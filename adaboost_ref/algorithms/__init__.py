"""The definitions, as a textbook would print them. Start with adaboost.py.

Then read tree.py, with impurity.py beside it. Each other file is one short loop over those trees.
"""
