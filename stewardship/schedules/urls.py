from django.urls import path

from stewardship.schedules import views

urlpatterns = [
    path("schedules/", views.schedules, name="schedules"),
    path("schedules/<int:schedule_id>/", views.change_schedule, name="change-schedule"),
    path("schedules/<int:schedule_id>/pause/", views.pause_schedule, name="pause-schedule"),
    path("schedules/<int:schedule_id>/start/", views.fire_schedule, name="fire-schedule"),
    path("schedules/<int:schedule_id>/remove/", views.remove_schedule, name="remove-schedule"),
]
