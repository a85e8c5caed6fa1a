"""The exercise engine: observe a function as plain data, judge the data, say what went wrong."""
