"""Geometry and colour: the lens, the lattice of tiles and the palette. It is private, and knows no files or wording."""
