"""The dealer. Its commands are public; none of its Python names are."""

__all__: list[str] = []
