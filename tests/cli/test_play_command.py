"""`callbreak play`, as an author starts it."""

import signal
import socket
import subprocess
import sys

import httpx

from tests.cli.command_line import callbreak, write_bot

WITHOUT_DJANGO = (
    "import sys; sys.modules['django'] = None; import callbreak_cli.main as m; m.main()"
)


def test_it_seats_a_bot_shows_its_log_and_ends_at_ctrl_c(tmp_path):
    bot = write_bot(tmp_path / "mybot.py", start="import sys; print('hello', file=sys.stderr)")
    arguments = ["play", bot, "--no-browser", "--no-sandbox", "--seed", "1"]
    with subprocess.Popen(
        [sys.executable, "-c", WITHOUT_DJANGO, *arguments],
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            address = process.stdout.readline().strip()
            headers = {"X-Seat-Key": address.split("/")[-2]}
            with httpx.Client(base_url=address, headers=headers, trust_env=False) as client:
                for _ in range(2):
                    state = client.get("table/").json()
                    request = state["request"]
                    key = "call" if request["type"] == "call" else "card"
                    move = {"turn": state["turn"], key: request["legal"][-1]}
                    state = client.post("table/moves/", json=move, timeout=60).json()
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
    assert [seat["name"] for seat in state["seats"]][1:] == ["mybot", "steady 1", "steady 2"]
    assert "hello" in state["logs"][0]["text"]


def test_it_refuses_four_bots_and_a_port_that_is_taken():
    assert "you and three bots, not 4" in callbreak("play", *["house:steady"] * 4).output
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = callbreak("play", "--no-browser", "--port", taken.getsockname()[1])
    assert (result.exit_code, "Try another --port" in result.output) == (2, True)
