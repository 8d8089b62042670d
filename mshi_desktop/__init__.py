"""Segment images by iterated mean shift. The public names are listed in `__init__.pyi`.

They load on first use, so importing the package costs neither numba nor Qt.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
