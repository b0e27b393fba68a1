"""The default method: seed votes choose a few candidates, and alignment verifies them."""
