from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("databases", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="extract", name="max_removed", field=models.PositiveSmallIntegerField(default=50)
        ),
    ]
