"""Read what `reproduce` found."""


def outcomes(found):
    """Each claim's verdict, with the figures that it rests on."""
    return [(claim["verdict"], claim["here"]) for claim in found["claims"]]


def outcome(found, start):
    """The verdict and the figures of the one claim that starts with these words."""
    [claim] = [claim for claim in found["claims"] if claim["claim"].startswith(start)]
    return claim["verdict"], claim["here"]
