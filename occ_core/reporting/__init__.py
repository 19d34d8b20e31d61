"""An analysis in words: its summary, a report to pass on, and code that repeats it."""
