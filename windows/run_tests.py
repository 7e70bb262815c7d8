"""Run the tests under Wine, on the last build's Python, libraries and kernels. Other words go to pytest."""

import shutil
import sys

from cluster_gui.kernels.precompiled import PRECOMPILED
from windows import tools
from windows.build import BUNDLE
from windows.runtime import PROJECT, SITE
from windows.tools import ROOT, install_packages, link_copy, remove
from windows.wine import PYTHON_PATCH, Wine


def main() -> int:
    options, arguments = tools.command_line(__doc__).parse_known_args()
    tools.require("uv", "wine")
    built, trial = options.folder / BUNDLE / "runtime", options.folder / "trial"
    if not built.exists():
        sys.exit("There is no build to test. Run `python -m windows.build` first.")
    runtime, checkout = trial / "runtime", trial / "checkout"
    link_copy(built, runtime)
    install_packages(runtime / SITE, *PROJECT["optional-dependencies"]["test"])

    # The tests read the checkout's own files, so a copy of it takes the installed package's place.
    remove(trial, checkout.name)
    shutil.copytree(ROOT, checkout, ignore=shutil.ignore_patterns(".*", "__pycache__", "build", "dist"))
    (runtime / SITE / "cluster_gui" / PRECOMPILED.name).rename(checkout / "cluster_gui" / PRECOMPILED.name)
    remove(runtime / SITE, "cluster_gui")
    remove(checkout / "cluster_gui" / PRECOMPILED.name, "*/complete-*")  # The warm-up's tests want it due.
    (runtime / SITE / "checkout.pth").write_text(f"../../../{checkout.name}\n{PYTHON_PATCH}\n", "utf-8")
    return Wine(options.folder / "wine").call(
        runtime / "python.exe", "-m", "pytest", *arguments, cwd=checkout
    )


if __name__ == "__main__":
    sys.exit(main())
