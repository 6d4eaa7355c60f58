"""Lens, lattice fit and colour profiles. Private, and imports nothing from `cakeref`."""
