"""The scene generator: tables with known answers, varied far beyond what looks plausible."""
