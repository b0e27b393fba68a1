"""Galaxy loads the rules of a dynamic job destination from a package."""
