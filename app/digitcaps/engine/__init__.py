"""Weights, devices, the fast path and batching."""
