"""Every choice that the user makes. Importing `settings` loads nothing heavy, since `--help` needs it."""
