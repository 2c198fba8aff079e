"""What a browser is given: the console's page, the same on a laptop and for a team, and a receipt's."""
