"""Scoring many inputs, for `heedful score`.

inputs → (workers or cluster) → rows → formats → output, with a summary and a progress bar beside them
"""
