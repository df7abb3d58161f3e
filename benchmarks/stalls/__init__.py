"""How long one client, room or record can make a racer in another room wait."""
