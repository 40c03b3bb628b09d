"""A linear-chain conditional random field (CRF), trained with feature dropout.

`fit` is the way in. It runs `replica`s, whose passes over the sentences are in `epoch`, and
`pruning` cuts the result down to a number of weights. `model` is what gets saved. Training and
prediction share the forward-backward algorithm of `lattice`.
"""
