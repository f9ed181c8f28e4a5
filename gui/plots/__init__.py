"""matplotlib Figures with no Tk, used for both the screen and export."""
