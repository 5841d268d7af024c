"""The database engine that the settings name for PostgreSQL."""
