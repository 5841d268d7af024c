"""Small tools on top of Linux's own calls. They load only there, so import them late."""
