"""What every client has, whatever its protocol: a session, a login, an offer and a seat."""
