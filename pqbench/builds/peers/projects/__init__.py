"""One module for each project that peers come from. store.Project says what each defines."""
