"""Running scanout with no daemon, and in the background."""

import json
import os
import select
import subprocess

from support.daemon import TIMEOUT


class Cli:
    """The program alone, pointed at a socket in the test's folder that nobody listens on."""

    def __init__(self, build, folder):
        self.program, self.folder, self.path = build / "scanout", folder, folder / "s"
        self.env = {**os.environ, "SCANOUT_SOCKET": str(self.path)}

    def run(self, *words, stdin=b"", status=0):
        done = subprocess.run([self.program, *words], env=self.env, cwd=self.folder,
                              input=stdin.encode() if isinstance(stdin, str) else stdin,
                              capture_output=True, timeout=TIMEOUT)
        assert done.returncode == status, done.stderr
        assert b"Sanitizer" not in done.stderr and b"runtime error" not in done.stderr, done.stderr
        return done

    def printed(self, *words, stdin=b""):
        """The one line of JSON that --print gives."""
        return json.loads(self.run("--print", *words, stdin=stdin).stdout)

    def fault(self, *words, stdin=b"", status=1):
        """The message of a --print that must fail, and print nothing."""
        done = self.run("--print", *words, stdin=stdin, status=status)
        assert not done.stdout
        return done.stderr.decode()


class Background(subprocess.Popen):
    """A process with unbuffered pipes, which is ended when its `with` block is."""

    def __init__(self, *command, **settings):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        super().__init__(list(map(str, command)), bufsize=0, **{**pipes, **settings})

    def __exit__(self, *exception):
        self.kill()
        return super().__exit__(*exception)

    def finish(self):
        """Ends its input, and returns its exit status."""
        self.stdin.close()
        return self.wait(TIMEOUT)


def read_line(pipe):
    assert select.select([pipe], [], [], TIMEOUT)[0], "timed out"
    return pipe.readline().decode()


def is_printable(output):
    """Whether it is UTF-8 with no control character but the newline."""
    return not any(c != "\n" and (c < " " or "\x7f" <= c < "\xa0") for c in output.decode())


def stored(daemon, name):
    """An object's command, or {} while there is none."""
    return daemon.ask({"op": "get", "id": name}).get("object", {})
