"""Makes spec/vectors/ from the oracle: python -m tests.vectors"""
