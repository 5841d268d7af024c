"""The replay viewer. Python works out what happened, and the files in `static` draw it."""

from callbreak_arena.viewer.page import STATIC_FOLDER, standalone_page
from callbreak_arena.viewer.pictures import cards_html
from callbreak_arena.viewer.private import private_story
from callbreak_arena.viewer.public import story

__all__ = ["STATIC_FOLDER", "cards_html", "private_story", "standalone_page", "story"]
