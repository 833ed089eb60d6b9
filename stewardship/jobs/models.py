"""Jobs, their steps, and the serial queues in which jobs take turns."""

from django.db import models


class State(models.TextChoices):
    WAITING = "waiting"
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = (State.WAITING, State.QUEUED, State.RUNNING)


class SerialQueue(models.Model):
    """A queue whose jobs run one after another. Its row is the lock under which they change state."""

    name = models.CharField(primary_key=True, max_length=100)


class Job(models.Model):
    serial_queue = models.ForeignKey(SerialQueue, models.CASCADE, related_name="jobs")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True)

    @property
    def unfinished(self) -> bool:
        return self.state in UNFINISHED


class Step(models.Model):
    """The record of a piece of work. Messages carry only its id, and may be lost or arrive twice."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="steps")
    stage = models.PositiveSmallIntegerField()
    """Its place in the job. The steps of a stage run side by side, once all of the stage before are done."""
    kind = models.CharField(max_length=30)
    shard = models.PositiveIntegerField(default=0)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    progress = models.FloatField(default=0)
    seen_at = models.DateTimeField(null=True)
    """When it was last sent, or last showed that it is alive."""
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "stage", "shard"], name="one_step_a_shard")]
