from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0006_people"), ("matches", "0003_fill_counted_results")]

    # A model's table is named first, so that it keeps that name when the model gets its new one.
    operations = [
        migrations.AlterModelTable("Policy", "accounts_policy"),
        migrations.RenameModel("Policy", "SiteSettings"),
        migrations.AlterModelOptions("SiteSettings", {"verbose_name_plural": "site settings"}),
        migrations.AlterModelTable("Letter", "accounts_letter"),
        migrations.RenameModel("Letter", "OutgoingEmail"),
        migrations.AlterField(
            "OutgoingEmail",
            "user",
            models.ForeignKey(
                settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="emails"
            ),
        ),
    ]
