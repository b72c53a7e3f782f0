"""Downloads, made only when the user asks."""
