"""What the pages of other packages show of signing in."""
