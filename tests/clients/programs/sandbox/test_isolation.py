"""A program can reach nothing but its own files and its own seat."""

import errno
import os
import socket
import sys
from pathlib import Path

import pytest

import gamehall
from gamehall_clients.programs.launchers.run import Exit
from tests.support.halls import PATIENCE_S


def test_program_reads_its_own_files_and_no_neighbours(sandboxes):
    (sandboxes.folder / "book").write_text("mine\n")
    (sandboxes.folder / "book").chmod(0o600)
    (rival := sandboxes.folder.with_name("bob")).mkdir()
    (rival / "book").write_text("theirs\n")
    (sandboxes.folder / "link").symlink_to(rival / "book")
    printed = sandboxes.printed_by(sandboxes.shell(f"pwd; ls ..; cat book link {rival}/book 2>/dev/null; true"))
    assert printed == f"{sandboxes.folder}\nann\nmine\n"


def test_only_the_scratch_folder_can_be_written_and_it_is_emptied(sandboxes):
    places = f"/ /usr /etc /dev /dev/shm /tmp . {sys.prefix}/lib"
    program = sandboxes.shell(
        f"for each in {places}; do ls $each/made$$; touch $each/made$$ && echo $each; done 2>&-; :"
    )
    assert [sandboxes.printed_by(program) for _ in range(2)] == ["/dev/shm\n/tmp/made2\n/tmp\n"] * 2


def test_devices_work_but_keep_no_time_for_a_later_run_to_read(sandboxes):
    script = "for each in null full urandom; do touch /dev/$each 2>&- && echo $each; done"
    script += "; head -c9 /dev/urandom >/dev/null"
    assert sandboxes.printed_by(sandboxes.shell(script)) == ""


def test_program_can_neither_empty_the_page_cache_nor_ask_what_is_in_it(sandboxes):
    source = """
        import ctypes, errno, os
        libc = ctypes.CDLL(None, use_errno=True)
        # A kernel that got these would refuse the descriptor and the address.
        print(libc.posix_fadvise(-1, 0, 0, os.POSIX_FADV_DONTNEED), [libc.madvise(4096, 4096, how) for how in (20, 21)])
        print(libc.mincore(4096, 4096, None), errno.errorcode[ctypes.get_errno()])
        print(libc.preadv2(-1, None, 0, ctypes.c_long(0), RWF_NOWAIT := 8), ctypes.get_errno())
    """
    assert sandboxes.printed_by(sandboxes.python(source)) == f"0 [0, 0]\n-1 ENOSYS\n-1 {errno.EOPNOTSUPP}\n"


def test_of_the_repository_and_of_etc_only_what_is_needed_is_seen(sandboxes):
    repository = Path(gamehall.__file__).parent.parent
    script = f"ls -d {repository}/pyproject.toml {repository}/.git /etc/shadow /etc/ssh /sys /run 2>&-; cat /etc/passwd"
    assert sandboxes.printed_by(sandboxes.shell(script)) == "player:x:65534:65534::/tmp:/bin/sh\n"


def test_shared_folder_is_seen_without_the_secrets_in_it(sandboxes, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/tool").write_text("#!/bin/sh\necho works\n")
    (tmp_path / "roster.csv").write_text("classified")
    (tmp_path / "class/bob").mkdir()
    (tmp_path / "class/bob/bot.py").write_text("classified")
    (sandboxes.folder / "book").write_text("mine\n")
    (tmp_path / "other-name").symlink_to(tmp_path / "data")
    for path in (tmp_path, tmp_path / "bin/tool"):
        path.chmod(0o755)
    sandboxes.use(shared=[tmp_path], secret=[tmp_path / each for each in ("roster.csv", "class", "other-name")])
    program = sandboxes.build(sandboxes.shell(f"tool; cat book; grep -rs classified {tmp_path}; ls {sandboxes.work}"))
    (tmp_path / "data").mkdir()
    (tmp_path / "data/admin-token").write_text("classified")
    assert sandboxes.printed_by(program) == "works\nmine\n"


def test_shared_folder_inside_the_programs_own_is_seen_too(sandboxes):
    (tools := sandboxes.folder / "deep/tools").mkdir(parents=True)
    (tools / "table").write_text("shared\n")
    sandboxes.use(shared=[tools])
    for build in ((), ("cat", "deep/tools/table")):
        program = sandboxes.command("cat", "deep/tools/table", build=build, hidden=frozenset({tools.parent}))
        assert sandboxes.printed_by(program) == "shared\n" * (1 + bool(build))


def test_program_that_runs_in_the_folder_above_finds_only_its_own_there(sandboxes, tmp_path):
    sandboxes.folder.with_name("bob").mkdir()
    tmp_path.chmod(0o755)
    for shared in ([], [tmp_path]):
        sandboxes.use(shared=shared)
        assert sandboxes.printed_by(sandboxes.command("ls", runs_in=sandboxes.folder.parent)) == "ann\n"


def test_program_sees_no_other_process_and_none_of_our_environment(sandboxes, monkeypatch):
    monkeypatch.setenv("HALL_ADMIN_TOKEN", "classified")
    script = "cd /proc; echo [0-9]*; ls self/fd | xargs; env; cat 1/cmdline 1/environ; id -u"
    processes, descriptors, rest = sandboxes.printed_by(sandboxes.shell(script)).split("\n", 2)
    assert (processes, descriptors) == ("1 2", "0 1 2 3")
    assert "classified" not in rest
    assert "HALL_NAME=ann\n" in rest
    assert rest.endswith("1/environ: Permission denied\n65534\n")


def test_program_cannot_signal_its_init(sandboxes):
    script = "for each in STOP INT TERM KILL; do kill -$each 1; done; exit 7"
    assert sandboxes.run(sandboxes.shell(script)).exit == Exit(7)


def test_client_reaches_its_own_port_and_no_listener_of_ours(sandboxes):
    name = f"\0gamehall-test-{os.getpid()}"
    with socket.create_server(("127.0.0.1", 0)) as ours, socket.create_server(name, family=socket.AF_UNIX):
        source = f"""
            import socket
            print(socket.socket().connect_ex({ours.getsockname()}), socket.socket(socket.AF_UNIX).connect_ex({name!r}))
            with socket.create_connection(("localhost", os.environ["HALL_PORT"])) as seat:
                seat.sendall(b"hello")
                seat.recv(1)
        """
        run = sandboxes.start(sandboxes.python(source, protocol="json"))
        run.listener.settimeout(PATIENCE_S)
        with run.listener.accept()[0] as seat:
            assert seat.recv(5) == b"hello"
        assert sandboxes.end_of(run).log == f"{errno.ECONNREFUSED} {errno.ECONNREFUSED}\n"
    assert run.listener.fileno() == -1


def test_ways_round_the_limits_are_refused(sandboxes):
    source = """
        import ctypes, fcntl, mmap, resource, socket
        libc = ctypes.CDLL(None)
        for attempt in (
            "os.sched_setaffinity(0, range(64))",
            "mmap.mmap(-1, 4096)",
            "mmap.mmap(os.open('/dev/zero', os.O_RDWR), 4096)",
            "fcntl.fcntl(os.pipe()[0], fcntl.F_SETPIPE_SZ, 1 << 20)",
            "fcntl.fcntl(os.open('/tmp/a', os.O_CREAT | os.O_RDWR), fcntl.F_SETLEASE, fcntl.F_WRLCK)",
            "socket.socket(socket.AF_VSOCK)",
            "resource.prlimit(1, resource.RLIMIT_CPU, (100, 100))",
            "resource.setrlimit(resource.RLIMIT_NPROC, (1000, 1000))",
            "open('/proc/self/oom_score_adj', 'w')",
            "os.setuid(0)",
            "assert libc.memfd_create(b'', 0) >= 0",
            "assert libc.shmget(0, 4096, 0o600) >= 0",
            "assert libc.unshare(0x10000000) == 0",
            "assert libc.prctl(4, 0, 0, 0, 0) == 0",
        ):
            try:
                exec(attempt)
                print(attempt)
            except (OSError, ValueError, AssertionError):
                pass
        print(open("/proc/self/oom_score_adj").read(), end="")
    """
    assert sandboxes.printed_by(sandboxes.python(source)) == "1000\n"


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="the instruction is x86's")
def test_system_call_by_another_convention_is_fatal(sandboxes):
    (sandboxes.folder / "bot.c").write_text('int main(void) { __asm__("int $0x80" : : "a"(20)); }')
    assert sandboxes.run(sandboxes.command("./a.out", build=("cc", "bot.c"))).exit.status < 0


def test_check_passes_whatever_is_shown_around_its_folder(sandboxes, tmp_path):
    tmp_path.chmod(0o755)
    sandboxes.use(shared=[tmp_path])
    assert sandboxes.wait(sandboxes.sandbox.check()) is None
