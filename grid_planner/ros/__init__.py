"""The nodes. This is the only code that imports rclpy or messages.

Data flows from `inputs` and `servers`, through `dispatcher` and its tracker, to `outputs`.
"""
