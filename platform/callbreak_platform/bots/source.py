from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404

from callbreak_platform.accounts.models import Visitor, is_insider
from callbreak_platform.bots.models import Bot


def source_download(visitor: Visitor, bot: Bot, number: int | None) -> FileResponse:
    """The upload as it came: of the numbered version, or else the active or newest one."""
    if not is_insider(visitor, bot.team_id):
        raise PermissionDenied("A bot's source is for its team and staff only.")
    if number is None:
        version = bot.active_version or bot.versions.first()
    else:
        version = bot.versions.filter(number=number).first()
    if version is None or not version.file:
        raise Http404("No source is stored for that version.")
    return FileResponse(
        version.file.open("rb"),
        as_attachment=True,
        filename=version.file_name,
        content_type="application/octet-stream",
    )
