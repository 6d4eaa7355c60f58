"""The referee itself. Private: programs use the `cakeref` package."""
