"""One room as this node serves it. `live_room` puts the other parts together."""
