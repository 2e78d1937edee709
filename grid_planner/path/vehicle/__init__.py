"""A vehicle's path over poses (x, y, yaw), where yaw is the body's heading. In cell lengths."""
