"""The neural layer: a small graph network that rescores readings and infers missing facts.

Only the files under `network/` import torch, and only once a model is trained or used.
"""
