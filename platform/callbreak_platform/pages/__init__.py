"""Every page: its views, forms and templates, by area."""
