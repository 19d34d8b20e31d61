"""From the bytes of a file to cells of text, and from those to numbers, dates and categories."""
