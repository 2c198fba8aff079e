"""Who may use the team's console, and for what."""
