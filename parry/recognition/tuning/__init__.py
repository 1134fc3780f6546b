"""Making the files in patterns/language/trained/. Only developers run this, and it needs torch."""
