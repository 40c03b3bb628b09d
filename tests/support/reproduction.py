"""Read what `reproduce` found."""

import re


def outcome(found, start):
    """The verdict of the one claim that starts with these words, and each condition's figure."""
    [claim] = [claim for claim in found.claims if claim.claim.startswith(start)]
    return claim.verdict, [float(value) for value in re.findall(r" is ([+-][\d.]+)", claim.here)]
