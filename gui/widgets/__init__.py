"""Small Tk widgets that know nothing of regression."""
