"""Subscriptions: maps, goals, transforms, the robot's pose and the clock."""
