"""A blind study: one folder, its interviews, its raters and their scores."""
