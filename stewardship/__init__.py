"""The Django application: campaigns, their loads and runs, review by stewards, the API and the commands."""
