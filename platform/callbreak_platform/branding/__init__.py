"""What makes a site one event's own: its name, logo, front page, terms and announcements."""
