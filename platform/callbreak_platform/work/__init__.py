"""What runs in the background: the Celery task and the scheduler. It ties the apps together."""
