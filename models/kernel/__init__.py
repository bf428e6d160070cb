"""All the compiled code. It imports nothing from outside this folder, whose source keys its cache."""
