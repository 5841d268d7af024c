"""People, their teams and their API tokens, and the site policy that staff set."""
