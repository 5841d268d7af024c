"""People, their teams and their API tokens, and the site settings that staff set."""
