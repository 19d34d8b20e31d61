"""Starting the dashboard's server, and deciding who gets in."""
