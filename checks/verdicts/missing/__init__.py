"""Something was not there. These look in the repository and at the earlier rows to say whose fault that is."""
