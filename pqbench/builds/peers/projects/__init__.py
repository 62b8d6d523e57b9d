"""One module for each project that peers come from. peers.Project says what each defines."""
