"""The race server. Its interface is the `tilerace` command and the protocol; no name is public."""
