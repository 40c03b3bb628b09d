"""The code that `fsel export` copies into a module, and that `fsel.load` runs on a few texts.

It may import only light modules of the standard library. A function imported from fsel is copied
along, so the same goes for that. The files end up in one namespace, so their names must differ.
"""
