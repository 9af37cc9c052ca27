"""From a command's output to whose fault its failure is, the line that shows it, and what to do next."""
