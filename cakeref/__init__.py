"""The public Python API of cakeref."""
