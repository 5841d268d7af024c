from django import forms

from callbreak_platform.names import MAX_NAME_LENGTH

FILE_HELP = "One source file, or a folder as .zip or .tar.gz."


class NewBotForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    file = forms.FileField(help_text=FILE_HELP)


class NewVersionForm(forms.Form):
    file = forms.FileField(help_text=FILE_HELP)
    hold = forms.BooleanField(
        required=False,
        label="Hold it",
        help_text="A held version plays only the challenges that you ask for, and stakes no rank.",
    )
