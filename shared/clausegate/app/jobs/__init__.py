"""What any job can need: waiting for its end, a review by a person, and recovery."""
