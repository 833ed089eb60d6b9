from django.urls import path

from stewardship.campaigns.views import overview, people, protection

urlpatterns = [
    path("", overview.overview, name="campaign"),
    path("people/", people.people, name="people"),
    path("people/<int:member_id>/remove/", people.remove_person, name="remove-person"),
    path("workflow/", people.workflow, name="workflow"),
    path("protection/", protection.protection, name="protection"),
]
