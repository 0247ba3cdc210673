"""The table in the browser. Its routes serve only the page, and are no part of the API."""
