"""`gamehall chess`: a client on the numeric chess protocol, for a person or for Blue. See docs/start/play.md."""
