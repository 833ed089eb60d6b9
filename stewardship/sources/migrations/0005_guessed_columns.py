from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0004_sheets"),
    ]

    operations = [
        migrations.AddField(
            model_name="load",
            name="guesses_columns",
            field=models.BooleanField(default=False),
        ),
    ]
