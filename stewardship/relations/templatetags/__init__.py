"""The template tags that show relations on the pages of other packages."""
