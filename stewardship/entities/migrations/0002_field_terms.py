from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("entities", "0001_initial")]

    operations = [
        migrations.RenameField("goldenrecord", "picks", "surviving_values"),
        migrations.RenameField("override", "giver", "source_record"),
    ]
