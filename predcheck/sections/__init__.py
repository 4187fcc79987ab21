"""From an analysis to blocks. Pages, reports, the command line and the Python API all show these same sections."""
