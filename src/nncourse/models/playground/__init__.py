"""The playground's model: small networks that learn from points in the plane."""
