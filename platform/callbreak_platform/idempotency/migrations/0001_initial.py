from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="SentRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64, unique=True)),
                ("owner", models.CharField(blank=True, db_index=True, max_length=64)),
                ("answer", models.TextField(blank=True)),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
        ),
        # The cache in which 0.2.0 kept such answers, unencrypted.
        migrations.RunSQL("DROP TABLE IF EXISTS sent_requests", migrations.RunSQL.noop),
    ]
