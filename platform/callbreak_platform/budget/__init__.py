"""What one person, address or team can take of the site, and whose turn it is."""
