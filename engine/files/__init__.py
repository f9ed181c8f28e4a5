"""Tables in, saved work, and results out."""
