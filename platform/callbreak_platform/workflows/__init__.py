"""Acts that span apps, such as an upload or deleting an account."""
