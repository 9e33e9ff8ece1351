"""What makes a node a process: starting, the event loop, logs, health and stopping."""
