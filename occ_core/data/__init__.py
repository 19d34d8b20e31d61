"""Reading tables and turning them into labeled, numeric rows."""
