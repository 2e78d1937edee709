"""The nodes. This is the only code that imports rclpy or messages."""
