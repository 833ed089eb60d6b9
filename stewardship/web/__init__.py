"""What all pages share: the server, middleware, uploads, downloads and charts."""
