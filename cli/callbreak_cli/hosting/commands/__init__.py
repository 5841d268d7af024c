"""One module for each command that runs a site, named as the command is."""
