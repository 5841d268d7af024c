"""The queue of work: claims, leases and workers. It knows nothing of what a job does."""
