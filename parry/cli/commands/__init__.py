"""The subcommands, which only parse, call and print."""
