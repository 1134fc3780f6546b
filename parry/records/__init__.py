"""What is stored: turns, transcripts, tables and the cache, and the files that hold them."""
