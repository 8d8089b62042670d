"""Arrays in, arrays out. The names are listed in `__init__.pyi`.

Other layers call `algorithms.name(...)`, so numba loads at the first call, on the thread that
does the work, and never while the window or the command's help is starting.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
