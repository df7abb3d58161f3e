"""Scripted clients."""
