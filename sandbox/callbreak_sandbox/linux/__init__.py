"""The sandbox proper. These modules load only on Linux, so nothing imports them early."""
