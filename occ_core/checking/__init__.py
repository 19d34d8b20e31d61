"""Which rows to check, the answers, what they measure, and learning from them."""
