"""Other programs' rules, turned into ours."""
