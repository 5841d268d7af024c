"""What all pages and endpoints share, and the pages that belong to no one app."""
