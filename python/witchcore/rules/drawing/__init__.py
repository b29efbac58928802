"""What the games draw their tables with: SVG shapes, icons, cards, and the `Picture` that each fills in."""
