"""What each form and API request came to, so that a repeat of it does not act again."""
