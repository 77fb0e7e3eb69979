"""Auditing floating-point results, and the scikit-learn estimator."""
