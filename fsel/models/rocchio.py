"""Rocchio's classifier: the nearest class mean."""

import numpy as np

from fsel.models.linear import LinearModel
from fsel.models.training import Sample, job_by_job
from fsel.spec.options.base import Options


@job_by_job
def fit(sample: Sample, options: Options) -> LinearModel:
    # scikit-learn's NearestCentroid would make the matrix dense.
    centres = np.array([sample.x[sample.y == label].mean(axis=0) for label in sample.classes])
    return sample.linear_model(centres, -(centres**2).sum(axis=1) / 2, "softmax")
