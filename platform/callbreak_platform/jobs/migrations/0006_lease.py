from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("jobs", "0005_review_lane")]

    # A job that was running has no lease here, so the scheduler queues it again at once.
    operations = [migrations.AddField("job", "leased_until", models.DateTimeField(null=True))]
