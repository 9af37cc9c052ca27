"""The runner generator: one Node.js script that runs a repository's checks. The dashboard calls `generate.generate`."""
