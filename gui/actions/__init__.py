"""What the commands do, a topic to a module. Each declares its own."""
