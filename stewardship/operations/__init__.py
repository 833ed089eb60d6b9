"""What an operator needs: metrics, backups and restoring them."""
