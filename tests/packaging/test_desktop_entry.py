"""The entry and the file type, as GLib's own tool for opening files finds them."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
REGISTER = ROOT / "packaging" / "desktop" / "register.sh"

pytestmark = pytest.mark.skipif(
    not (shutil.which("gio") and shutil.which("update-mime-database")),
    reason="needs gio and update-mime-database",
)


@pytest.mark.parametrize("folder", ["plain", 'my "odd" $programs'])
def test_a_project_is_handed_to_the_program_until_the_entry_is_removed(tmp_path, folder):
    def run(*command):
        variables = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
        return subprocess.check_output(command, env=variables, text=True, timeout=60)

    program = tmp_path / folder / "mshi-desktop"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\nprintf "[%s]" "$@"\n')
    program.chmod(0o755)
    project = shutil.copy(ROOT / "tests/files/projects/format_2.mshi", tmp_path / "my work.mshi")
    kind = ("gio", "info", "--attributes=standard::content-type", project)
    data = tmp_path / ".local" / "share"

    run(REGISTER, program)
    assert "application/x-mshi-project" in run(*kind)
    entry = data / "applications" / "mshi-desktop.desktop"
    assert run("gio", "launch", entry, project) == f"[{project}]"
    assert (data / "icons/hicolor/scalable/apps/mshi-desktop.svg").is_file()

    run(REGISTER, "--remove")
    assert "mshi-project" not in run(*kind)
    assert not list(data.rglob("mshi-desktop*"))
