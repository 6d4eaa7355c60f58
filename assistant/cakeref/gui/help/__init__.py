"""The pages under the Help menu."""
