import sys

from cluster_gui.desktop import main

sys.exit(main())
