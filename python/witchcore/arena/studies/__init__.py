"""`study`: who plays and how much, what is measured, what that shows, and the result."""
