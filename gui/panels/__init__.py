"""The parts of the main window. Each is built from the Kit, and knows no other."""
