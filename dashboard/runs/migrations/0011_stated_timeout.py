from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("runs", "0010_plan_indexes"),
    ]

    operations = [
        migrations.AddField(
            model_name="selection",
            name="stated_timeout",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
    ]
