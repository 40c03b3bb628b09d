"""Selection: a matrix and labels in, ranked features out. Nothing here knows the store.

A method is a function of (data, requests, ranking) that gives one selection per request and size.
To add one, write it in a file of its own and name it in `methods.py` and `fsel/options.py`.
"""
