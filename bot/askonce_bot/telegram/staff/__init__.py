"""What admins and owners do."""
