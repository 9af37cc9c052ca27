"""The engine: plain Python that imports neither Django nor the dashboard. Its modules are private."""
