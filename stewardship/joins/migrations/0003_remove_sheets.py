from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("joins", "0002_layouts")]

    operations = [migrations.RemoveField("join", "left_sheet"), migrations.RemoveField("join", "right_sheet")]
