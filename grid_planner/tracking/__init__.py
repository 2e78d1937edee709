"""The life of a goal, and the store of maps. No ROS, no threads and no clock.

Start reading at `events.py`, and then `tracker.py`.
"""
