"""Where rooms and records live. `contract` says what a store does; the rest are the stores."""
