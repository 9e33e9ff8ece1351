"""How a query reaches the method that answers it."""
