"""How far the recorded times of equal racers differ, when some are far from the server."""
