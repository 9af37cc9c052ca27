"""An app that only the tests install. Its `flush` takes the place of Django's."""
