"""Learns the owner's colours and pieces."""
