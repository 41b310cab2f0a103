"""A `Report` as text, JSON, CSV and web pages."""
