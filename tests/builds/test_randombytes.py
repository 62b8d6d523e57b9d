"""The supplied randombytes, from many threads."""

import subprocess

import pytest

from pqbench.builds.builder import RANDOMBYTES
from pqbench.builds.compilers import find_compiler

PROGRAM = """
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
int randombytes(uint8_t *, size_t);
enum { THREADS = 8, DRAWS = 500 };
static uint64_t words[THREADS + 1][DRAWS];
static void *draw(void *row) {
    for (int i = 0; i < DRAWS; i++) randombytes((uint8_t *)((uint64_t *)row + i), 8);
    return NULL;
}
int main(void) {
    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++) pthread_create(&threads[t], NULL, draw, words[t]);
    draw(words[THREADS]);
    for (int t = 0; t < THREADS; t++) pthread_join(threads[t], NULL);
    fwrite(words, sizeof words, 1, stdout);
}
"""


@pytest.mark.parametrize("flags", [[], ["-fsanitize=thread"]])
def test_threads_get_different_streams_and_share_nothing(tmp_path, flags):
    (tmp_path / "main.c").write_text(PROGRAM)
    strict = ["-O2", "-Wall", "-Wextra", "-Werror", "-pthread", *flags]
    command = [find_compiler(None).path, *strict, "main.c", str(RANDOMBYTES)]
    built = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    if "tsan" in built.stderr:
        pytest.skip("ThreadSanitizer is not installed")
    assert built.returncode == 0, built.stderr
    done = subprocess.run([tmp_path / "a.out"], capture_output=True, timeout=60)
    if b"FATAL: ThreadSanitizer" in done.stderr:
        pytest.skip("ThreadSanitizer cannot run with this kernel's address layout")
    assert done.returncode == 0, done.stderr
    assert len(set(memoryview(done.stdout).cast("Q"))) == 9 * 500
