"""The store on Redis 7.0 or newer, or Valkey: one server, Sentinel or a cluster."""
