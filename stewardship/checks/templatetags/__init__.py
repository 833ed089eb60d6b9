"""Template tags that show what checks have found."""
