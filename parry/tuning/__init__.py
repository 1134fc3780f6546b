"""Making the files in patterns/language/trained/. Only developers run this."""
