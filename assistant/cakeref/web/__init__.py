"""The phones' two pages and their server. It runs on a thread of its own, for the window or for `cakeref serve`."""
