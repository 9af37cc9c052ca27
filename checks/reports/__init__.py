"""A batch and its results as documents: JSON, Markdown, JUnit and SARIF, and the words that every view shares."""
