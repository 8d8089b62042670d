"""Run every benchmark in this folder, or those named. Needs the `benchmark` extra.

python tests/benchmarks [speed] [scale] …
"""

import os
import subprocess
import sys
from pathlib import Path

# The files named fit_* learn weights, and time nothing.
SCRIPTS = {
    path.stem: path
    for path in sorted(Path(__file__).parent.glob("*.py"))
    if not path.stem.startswith(("_", "fit_"))
}
WITH_ROOT = os.environ | {"PYTHONPATH": str(Path(__file__).resolve().parents[2])}


def main(names):
    if unknown := [name for name in names if name not in SCRIPTS]:
        return f"There is no benchmark {unknown[0]}. Choose from {', '.join(SCRIPTS)}."
    failed = []
    for name in names or SCRIPTS:
        print(f"\n== {name} ==", flush=True)
        if subprocess.run([sys.executable, SCRIPTS[name]], env=WITH_ROOT).returncode:
            failed.append(name)
    return f"Failed: {', '.join(failed)}." if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
