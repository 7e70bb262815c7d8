"""The window. It and the charts are the only packages that import Qt."""

from cluster_gui.core.windows import load_system_icu

load_system_icu()

import PySide6.QtCore  # noqa: E402, F401  (pyqtgraph picks whichever binding is already imported)
