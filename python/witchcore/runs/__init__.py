"""Many games at once: playouts, simulations and tournaments."""
