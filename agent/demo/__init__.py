"""The demo: a small graph of scientists, and a script that puts questions to it."""
