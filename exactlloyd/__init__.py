"""k-means in exact rational arithmetic, with the termination proof checked at every step."""

import lazy_loader

# The public names are listed in __init__.pyi, and each is imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# It needs an extra, so `import *` and `help` must not reach for it.
__all__ = [name for name in __all__ if name != "ExactKMeans"]
__dir__ = __all__.copy
