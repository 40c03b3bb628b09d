"""The perceptron, fitted by scikit-learn."""

from sklearn.linear_model import Perceptron

from fsel.models.linear import LinearModel
from fsel.models.registry import ClassWeights
from fsel.models.training import Sample, job_by_job


@job_by_job
def fit(sample: Sample, options: ClassWeights) -> LinearModel:
    fitted = Perceptron(random_state=sample.training.seed)
    fitted.fit(sample.x, sample.y, sample_weight=sample.weights)
    return sample.linear_model(fitted.coef_, fitted.intercept_, "ovr")
