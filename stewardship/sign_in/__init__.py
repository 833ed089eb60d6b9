"""Signing in: passwords, second factors, the OpenID Connect provider, links, sessions and their log."""
