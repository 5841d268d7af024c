"""What an honest bot asks of its runtime works under every kind of sandbox."""

import pytest

from tests.sandbox.scripts import printed
from tests.sandbox.test_languages import build, output_of

# Each thinks until its own clock says that 100 ms have passed, and prints "true" if all is well.
PROGRAMS = {
    "bot.js": """
const before = process.memoryUsage().rss, held = Buffer.alloc(40 << 20, 1);
while (process.memoryUsage().rss < before + (30 << 20));
console.log(held.length > 0 && require('os').cpus().length > 0);
""",
    "Bot.cs": """
class Bot { static void Main() {
    var me = System.Diagnostics.Process.GetCurrentProcess();
    var before = me.TotalProcessorTime;
    while ((me.TotalProcessorTime - before).TotalMilliseconds < 100) {}
    System.Console.WriteLine(me.WorkingSet64 > 1 << 20 ? "true" : "false");
} }
""",
    "Bot.java": """
import java.lang.management.*;
class Bot { public static void main(String[] a) {
    var threads = ManagementFactory.getThreadMXBean();
    new Thread(() -> {
        while (threads.getCurrentThreadUserTime() < 100_000_000) {}
        System.out.println(threads.getCurrentThreadCpuTime() >= 80_000_000);
    }).start();
} }
""",
}


@pytest.mark.toolchains
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_bot_can_read_its_own_time_and_memory(kind, tmp_path, name):
    assert output_of(build(tmp_path, {name: PROGRAMS[name]})).endswith("true")


def test_a_program_that_lists_its_descriptors_finds_only_numbers(kind):
    assert printed("os.system('echo two words | xargs echo')") == "two words"
