"""What the panels share. Nothing here imports a panel."""
