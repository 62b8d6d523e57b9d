"""Reading object files and libraries: their symbols, sections and machine code."""
