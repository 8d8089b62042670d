"""From stored samples to the colours that a person sees."""

import numpy as np
lazy import imagecodecs

from mshi_desktop.arrays import Array, Mask, with_channels
from mshi_desktop.files.reading.decoded import copy_channels


def split_alpha(samples: Array, alpha: int = -1) -> tuple[Array, Mask]:
    """Return the other channels, and where the one at `alpha` is not wholly transparent."""
    count = samples.shape[2]
    alpha %= count
    pixels = np.empty((*samples.shape[:2], count - 1), samples.dtype)
    copy_channels(samples[..., :alpha], pixels[..., :alpha])
    copy_channels(samples[..., alpha + 1 :], pixels[..., alpha:])
    return pixels, samples[..., alpha] != 0


def without_alpha(samples: Array) -> tuple[Array, Mask | None]:
    """Split grey or RGB samples from the alpha that may follow them."""
    return split_alpha(samples) if with_channels(samples).shape[2] in (2, 4) else (samples, None)


def filled(samples: Array, top: int) -> Array:
    """Scale samples of 1, 2 or 4 bits to fill 8, as PNG's decoder does. Leave any others."""
    if top not in (1, 3, 15):
        return samples
    return samples.astype(np.uint8, copy=False) * np.uint8(255 // top)


def grey_if_neutral(pixels: Array) -> Array:
    """Return one channel of a palette's colours if all of them are greys."""
    if pixels.ndim == 2:
        return pixels
    for part in (pixels[::16, ::16], pixels):  # A glance settles it for nearly any colour image.
        if (part[..., 0] != part[..., 1]).any() or (part[..., 0] != part[..., 2]).any():
            return pixels
    return pixels[..., 0]


def from_palette(indices: Array, palette: Array) -> Array:
    """Look up a TIFF palette of (3, entries), which some programs fill with 8 bits, not 16."""
    shown = (palette >> 8 if palette.max() > 255 else palette).astype(np.uint8)
    return grey_if_neutral(np.take(shown.T, indices, axis=0))


def from_cmyk(inks: Array, profile: bytes | None) -> Array:
    """Return RGB, through the press's profile if the file has one."""
    if profile and profile[16:20] == b"CMYK":
        return _to_srgb(inks, profile, "cmyk")
    top = np.iinfo(inks.dtype).max
    pixels = np.empty((*inks.shape[:2], 3), inks.dtype)
    paper = (top - inks[..., 3]).astype(f"u{2 * inks.itemsize}")
    for channel in range(3):
        pixels[..., channel] = ((top - inks[..., channel]) * paper + top // 2) // top
    return pixels


def from_lab(lab: Array, signed: bool) -> Array:
    """Return sRGB. TIFF stores a and b with a sign, or as ICC does, about the middle value."""
    if signed and lab.dtype.kind == "u":
        middle = 1 << (8 * lab.itemsize - 1)
        lab = lab ^ np.array([0, middle, middle], lab.dtype)
    return _to_srgb(lab, imagecodecs.cms_profile("lab4"), "lab")


def _to_srgb(samples: Array, profile: bytes, space: str) -> Array:
    return imagecodecs.cms_transform(
        np.ascontiguousarray(samples),
        profile,
        imagecodecs.cms_profile("srgb"),
        colorspace=space,
        outcolorspace="rgb",
        outdtype=samples.dtype,
    )
