"""PyInstaller's recipe: one folder with two programs. build.py runs it."""

import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

import mshi_desktop
from mshi_desktop.assets import RESOURCES
from mshi_desktop.files.libraries import distributions_used, python_terms

HERE, WORK = Path(SPECPATH), Path(workpath)
PACKAGE = Path(mshi_desktop.__file__).parent
IDENTIFIER = "org.mshi.desktop"
PROJECT_TYPE = f"{IDENTIFIER}.project"

# Readers, methods, lessons and commands load by name.
MODULES = [
    ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for file in PACKAGE.rglob("*.py")
]
UNUSED = ["tkinter", "IPython", "pytest", "pyqtgraph.opengl", "PySide6.QtNetwork"]


def picture_of_icon():
    """PyInstaller makes Windows's and macOS's icons from this."""
    reader = QImageReader(str(RESOURCES / "icons" / "mshi-desktop.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    assert reader.read().save(str(WORK / "icon.png")), reader.errorString()
    return str(WORK / "icon.png")


def python_licence():
    (WORK / "Python.txt").write_text(python_terms(), "utf-8")
    return str(WORK / "Python.txt"), "mshi_desktop/resources/licences"


analysis = Analysis(
    [str(HERE / "launch.py")],
    hiddenimports=[*MODULES, "kernel_folder", *collect_submodules("imagecodecs")],
    datas=[
        (str(RESOURCES), "mshi_desktop/resources"),
        *collect_data_files("imagecodecs", includes=["licenses/*"]),
        # About and the reports read versions and licences from these.
        *(files for name in distributions_used() for files in copy_metadata(name)),
        python_licence(),
    ],
    excludes=UNUSED,
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    module_collection_mode={"mshi_desktop": "pyz+py"},  # Compiled kernels are tied to the source.
)
archive, icon = PYZ(analysis.pure), picture_of_icon()
programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in (("mshi-desktop", False), ("mshi", True))
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="mshi-desktop")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="MSHi Desktop.app",
        icon=icon,
        bundle_identifier=IDENTIFIER,
        version=version("mshi-desktop"),
        info_plist={
            "CFBundleExecutable": "mshi-desktop",
            "LSBackgroundOnly": False,  # PyInstaller would infer it from the command's console.
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": name,
                    "CFBundleTypeRole": role,
                    "LSHandlerRank": rank,
                    "LSItemContentTypes": [kind],
                }
                for name, role, rank, kind in (
                    ("MSHi project", "Editor", "Owner", PROJECT_TYPE),
                    ("Image", "Viewer", "Alternate", "public.image"),
                )
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": PROJECT_TYPE,
                    "UTTypeDescription": "MSHi project",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["mshi"]},
                }
            ],
        },
    )
