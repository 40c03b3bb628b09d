"""How good the default answer is: its scores beside scikit-learn's, and whether its claims hold."""
