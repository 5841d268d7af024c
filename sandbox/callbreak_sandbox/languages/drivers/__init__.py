"""Scripts for builds of several steps. They run beside an upload, and import nothing of ours."""
