"""All of the command that needs the site. The authors' wheel leaves this package out."""
