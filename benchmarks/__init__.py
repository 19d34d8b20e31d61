"""Speed and quality, measured beside other tools in one run."""
