"""What the branding pages and endpoints both take."""

from django import forms

from callbreak_platform.branding.models import MAX_TEXT_LENGTH, MAX_TITLE_LENGTH
from callbreak_platform.names import MAX_NAME_LENGTH
from callbreak_platform.web.editing import EditForm


def markdown_field(help_text: str = "", label: str | None = None) -> forms.CharField:
    return forms.CharField(
        label=label,
        required=False,
        max_length=MAX_TEXT_LENGTH,
        widget=forms.Textarea({"rows": 7}),
        help_text=f"{help_text} Markdown works: **bold**, [a link](/docs/), lists.".strip(),
    )


class BrandingForm(EditForm):
    name = forms.CharField(required=False, max_length=MAX_NAME_LENGTH)
    logo = forms.FileField(
        required=False,
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif"}),
        help_text="PNG, JPEG, WebP or GIF, up to 2 MB. It stands on dark green.",
    )
    remove_logo = forms.BooleanField(required=False, label="Remove the logo")
    front_page = markdown_field("It replaces the welcome on the front page.", "Front-page text")
    terms = markdown_field("Leave it empty for none. After any change, everyone is asked again.")


class AcceptanceForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput, help_text="The one that you have read.")


class AnnouncementForm(EditForm):
    title = forms.CharField(max_length=MAX_TITLE_LENGTH)
    text = markdown_field()
