from django.urls import path

from stewardship.review.models import Queue
from stewardship.review.views import answering, dashboard, queues, screen, tasks, teaching

urlpatterns = [
    path("review/", screen.review, {"queue": Queue.REVIEW.value}, name="review"),
    path("review/groups/", screen.review, {"queue": Queue.GROUPS.value}, name="groups"),
    path("review/golden/", screen.review, {"queue": Queue.GOLDEN.value}, name="golden"),
    path("review/guarded/", screen.review, {"queue": Queue.GUARDED.value}, name="guarded"),
    path("review/audit/", screen.review, {"queue": Queue.AUDIT.value}, name="audit"),
    path("review/validation/", screen.validation, name="validation"),
    path("review/skipped/", screen.revisit_skipped, name="revisit-skipped"),
    path("tasks/<int:task_id>/answer/", answering.answer, name="answer"),
    path("tasks/<int:task_id>/validate/", answering.validate, name="validate"),
    path("tasks/<int:task_id>/comment/", answering.comment, name="comment"),
    path("actions/<int:action_id>/undo/", answering.undo, name="undo"),
    path("tasks/", tasks.tasks, name="tasks"),
    path("tasks/<int:task_id>/", tasks.task, name="task"),
    path("tasks/<int:task_id>/change/", tasks.change_task, name="change-task"),
    path("entities/<slug:entity_id>/ask/", tasks.ask, name="ask"),
    path("queues/", queues.queues, name="queues"),
    path("queues/<int:queue_id>/delete/", queues.delete_queue, name="delete-queue"),
    path("dashboard/", dashboard.show_dashboard, name="dashboard"),
    path("teach/", teaching.teach, name="teaching"),
    path("teach/start/", teaching.start, name="start-teaching"),
    path("teach/progress/", teaching.progress, name="teaching-progress"),
]
