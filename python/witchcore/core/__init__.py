"""`Game`, `Playouts` and `VecEnv` around the extension, and the one place that seats bots."""
