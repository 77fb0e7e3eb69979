from .core.errors import CheckFailed as CheckFailed
from .core.errors import InvalidInput as InvalidInput
from .core.rationals import to_sympy as to_sympy
from .core.roots import RootSum as RootSum
from .core.roots import sqrt as sqrt
