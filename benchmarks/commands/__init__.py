"""Every command beside a peer or baseline, on an input of the usual size and on ten times that."""
