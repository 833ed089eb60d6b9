"""The addresses of the pages for connections, and for a campaign's database sources and destinations."""

from django.urls import path

from stewardship.databases.views import campaign, connections

site_patterns = [
    path("connections/", connections.connections, name="connections"),
    path("connections/<int:connection_id>/", connections.connection, name="connection"),
    path("connections/<int:connection_id>/delete/", connections.delete_connection, name="delete-connection"),
]
urlpatterns = [
    path("databases/", campaign.databases, name="databases"),
    path("databases/extracts/<int:extract_id>/", campaign.extract, name="extract"),
    path("databases/sources/<int:source_id>/read/", campaign.read_again, name="read-again"),
    path("databases/sources/<int:source_id>/disconnect/", campaign.disconnect_source, name="disconnect-source"),
    path("databases/destinations/<int:destination_id>/write/", campaign.write_destination, name="write-destination"),
    path("databases/destinations/<int:destination_id>/remove/", campaign.remove_destination, name="remove-destination"),
]
