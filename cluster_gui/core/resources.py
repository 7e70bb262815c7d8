"""Where the samples, icon and translations are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent

# A wheel carries the folder inside the package; a checkout has it beside the package.
RESOURCES = PACKAGE / "resources" if (PACKAGE / "resources").is_dir() else PACKAGE.parent / "resources"
