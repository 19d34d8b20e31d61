"""The Check page: rounds of rows, what their answers measure, and learning from them."""
