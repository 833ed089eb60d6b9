"""The program in real processes. As a package, it ends the browser and the shared site with its last test."""
