"""What runs in the background: a handler for each kind of job, and the scheduler."""
