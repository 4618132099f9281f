"""Every source file of the two programs compiles against musl's headers."""

from support.machine import require_tools
from support.make import attempt_make, make


def test_it_compiles(plain_build):
    require_tools("musl-gcc")
    make(plain_build, "-k", "musl")


def test_a_function_of_glibc_alone_would_be_caught(tmp_path):
    require_tools("musl-gcc")
    source = tmp_path / "close.c"
    source.write_text("#include <unistd.h>\nint main(void) { closefrom(3); }\n")
    done = attempt_make(tmp_path, "musl", f"MUSL_SOURCES={source}")
    assert done.returncode and "implicit declaration of function" in done.stdout
