"""A table at which people sit. The site and `callbreak play` both build on this package.

    steps.py      a live match as its seed and its steps, from which any process rebuilds it
    view.py       what one seat may know of that match, as JSON
    wire.py       what the browser and a server say to each other, and how a page mounts the table
    reasons.py    why a card cannot be played, in words
    program.py    a bot's program that waits between its turns
    local/        the table with no site

The browser's files are in the viewer's static folder: `viewer/play/`.
"""
