"""One room as this node serves it. `room` puts the other parts together."""
