from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]

    operations = [
        migrations.RenameModel("Lane", "SerialQueue"),
        migrations.RenameField("job", "lane", "serial_queue"),
    ]
