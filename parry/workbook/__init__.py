"""A case as a teacher's workbook, which is turned into the tables of an ordinary case."""
