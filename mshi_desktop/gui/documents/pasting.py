"""An image from a picture that was pasted or dropped."""

import numpy as np
from PySide6.QtGui import QImage

from mshi_desktop.arrays import Array
from mshi_desktop.core.image import Image


def from_picture(picture: QImage) -> Image:
    deep = picture.depth() > 32 or picture.format() == QImage.Format.Format_Grayscale16
    formats = QImage.Format
    plain = picture.convertToFormat(formats.Format_RGBA64 if deep else formats.Format_RGBA8888)
    rgba: Array = np.frombuffer(plain.constBits(), np.uint16 if deep else np.uint8)
    rgba = rgba.reshape(plain.height(), plain.width(), 4)
    pixels = rgba[..., 0] if plain.allGray() else rgba[..., :3]
    return Image.from_array(pixels.copy(), rgba[..., 3] > 0, name="pasted")
