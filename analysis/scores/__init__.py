"""A fit's scores, and the questions that they answer."""
