import sys

from predcheck.cli import main

sys.exit(main())
