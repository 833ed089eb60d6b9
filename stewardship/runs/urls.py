from django.urls import path

from stewardship.runs.views import held, runs, what_if

urlpatterns = [
    path("runs/", runs.start_run, name="start-run"),
    path("runs/<int:number>/", runs.show_run, name="run"),
    path("runs/<int:number>/cancel/", runs.cancel_run, name="cancel-run"),
    path("runs/<int:number>/outputs/<str:name>", runs.download_output, name="output"),
    path("runs/<int:number>/held/publish/", held.publish_run, name="publish-run"),
    path("runs/<int:number>/held/discard/", held.discard_run, name="discard-run"),
    path("what-if/", what_if.start_what_if, name="start-what-if"),
    path("runs/<int:number>/publish/", what_if.publish_what_if, name="publish-what-if"),
    path("runs/<int:number>/discard/", what_if.discard_what_if, name="discard-what-if"),
    path("teach/adopt/", runs.adopt_teaching, name="adopt-teaching"),
]
