import sys

from ridgepoint.cli import main

sys.exit(main())
