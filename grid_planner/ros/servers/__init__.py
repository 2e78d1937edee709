"""Services and actions: requests that get one answer."""
