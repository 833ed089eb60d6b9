"""The rule editor: drafts, their forms, and previews of what they would do."""
