"""An author's dealings with a site, over its API."""
