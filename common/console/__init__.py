"""What the five commands share: flags, exit codes, and text at a terminal."""
