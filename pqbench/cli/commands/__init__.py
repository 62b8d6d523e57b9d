"""Arguments and help. Each command imports its work when it runs, so --help is quick."""
