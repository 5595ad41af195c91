"""The definitions made safe for any input: checks, the public functions, and the models."""
