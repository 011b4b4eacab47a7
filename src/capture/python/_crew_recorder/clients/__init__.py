"""A module for each client. Its `patch` is called with the client's module, once the program has imported that."""
