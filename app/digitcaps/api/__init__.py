"""The HTTP interface: the app factory, routes, schemas and errors."""
