"""What the text and JSON protocols share: a session of requests and responses, and its commands."""
