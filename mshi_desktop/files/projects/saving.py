"""Write a project file."""

import json
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from mshi_desktop.core.objects.patch import Patch
from mshi_desktop.core.objects.project import Plane, Project
from mshi_desktop.files.projects.document import NAME, Document, ImageEntry, SavedView
from mshi_desktop.files.recipes import recipe_to_data
from mshi_desktop.files.writing import replacing


def save_project(
    project: Project, path: Path, view: SavedView | None = None, quick: bool = False
) -> None:
    """Replace `path` in one step, or raise `MshiError` and leave it as it was.

    The source's path and other metadata are left out, as they may name a person or a place.

    Args:
        quick: do not compress.
    """
    data = {
        "recipe": recipe_to_data(project.recipe),
        "categories": [asdict(category) for category in project.categories],
        "scale": project.scale and asdict(project.scale),
        "planes": [_plane_entry(plane) for plane in project.planes],
        "shown": project.shown,
        "view": (view or SavedView()).model_dump(),
    }
    # The name of a file need not be Unicode, and that must never keep work from being saved.
    text = json.dumps(data, ensure_ascii=False, default=lambda array: array.tolist())
    document = Document.model_validate_json(text.encode(errors="replace"))
    packing = zipfile.ZIP_STORED if quick else zipfile.ZIP_DEFLATED
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", packing, compresslevel=1) as archive:
        archive.writestr(NAME, document.model_dump_json(indent=1))
        for index, plane in enumerate(project.planes):
            patches = [*(each.patch for each in plane.objects), plane.selection]
            arrays = {
                "pixels": plane.image.pixels,
                "valid": np.packbits(plane.image.with_nodata(None).valid),
                "masks": np.concatenate([np.packbits(patch.mask) for patch in patches]),
            }
            for name, array in arrays.items():
                with archive.open(f"planes/{index}/{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)


def _plane_entry(plane: Plane) -> dict[str, Any]:
    image = plane.image
    return {
        "image": {name: getattr(image, name) for name in ImageEntry.model_fields}
        | {
            "pixel_size": image.pixel_size and asdict(image.pixel_size),
            "georeference": image.georeference and asdict(image.georeference),
            "joined": [path.name for path in image.joined],
        },
        "objects": [
            {name: getattr(each, name) for name in ("number", "category", "name", "note", "found")}
            | {"box": _box(each.patch)}
            for each in plane.objects
        ],
        "selection": _box(plane.selection),
        "next_number": plane.next_number,
    }


def _box(patch: Patch) -> tuple[int, ...]:
    return patch.top, patch.left, *patch.mask.shape
