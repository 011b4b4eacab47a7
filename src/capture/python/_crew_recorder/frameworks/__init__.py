"""A module for each framework that tells the model of a failed tool without marking it as one."""
