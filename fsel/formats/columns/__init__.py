"""Files of one token a line, such as CoNLL's. docs/treebanks.md states the rules.

In the order of their use: `layout` gets the separator and the header from `io.layout`; `cells`
cuts the lines; `lines` tells tokens from comments; `names` reads a header's names, or `roles` works
them out; and `tokens` puts the cells under those names.
"""
