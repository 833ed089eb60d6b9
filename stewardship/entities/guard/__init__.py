"""Hold back changes to bank details and tax ids until a steward has answered for them."""
