"""Makes the parser model that Clew ships. Not part of the installed package."""
