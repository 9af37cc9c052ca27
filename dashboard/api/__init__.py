"""The HTTP API, one module a resource. A route only finds things and calls the function that changes them."""
