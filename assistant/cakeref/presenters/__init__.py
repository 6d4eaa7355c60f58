"""What each part of the window shows, computed from the game as plain values. Free of Qt."""
