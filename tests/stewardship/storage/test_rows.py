import polars as pl
import pytest
from django.db import transaction

from stewardship.jobs.models import SerialQueue
from stewardship.storage.rows import delete_rows, insert_rows, unguarded
from tests.stewardship.transactions import written_rows


def sizes(transactions):
    return [one.rows for one in transactions.all if one.rows]


@pytest.mark.services
def test_many_rows_are_written_a_batch_at_a_time(db):
    with written_rows(batch=3) as transactions:
        insert_rows(SerialQueue, pl.DataFrame({"name": list("abcdefg")}), unguarded)
        jobs = [SerialQueue.objects.get(name="a").jobs.create() for _ in range(4)]
        delete_rows(jobs[0].serial_queue.jobs.all(), unguarded)
    assert sizes(transactions) == [3, 3, 1, 1, 1, 1, 1, 3, 1]


@pytest.mark.services
def test_batches_inside_a_transaction_count_as_one(db):
    with written_rows(batch=3) as transactions, transaction.atomic():
        insert_rows(SerialQueue, pl.DataFrame({"name": list("abcdefg")}), unguarded)
        SerialQueue.objects.create(name="h")
    assert sizes(transactions) == [8]
