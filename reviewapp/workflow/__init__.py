"""What a user does: match, review, audit, export."""
