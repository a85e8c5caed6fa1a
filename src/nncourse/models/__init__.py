"""The mathematics behind the figures and simulators, as pure functions from data to data."""
