"""A class as a course system hands it over: who is in it, and what each handed in."""
