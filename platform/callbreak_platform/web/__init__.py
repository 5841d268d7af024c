"""What the pages and the API share: inputs, filters and downloads."""
