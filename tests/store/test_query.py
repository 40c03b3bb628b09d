import os
import signal
import subprocess

import pytest

from tests.support.commands import FSEL, posix, process


def test_sql_prints_rows_or_a_plain_error(cli):
    query = "select 1 as a, 2 as a, 1.5 as b, 'inf'::double as c, date '2020-01-02' as d"
    assert cli.json("sql", query) == [{"a": 1, "a_1": 2, "b": 1.5, "c": None, "d": "2020-01-02"}]
    assert "nowhere" in cli.error("sql", "from nowhere")
    assert 'Did you mean "keyness"' in cli.error("sql", "from keynes")
    assert 'Did you mean "chi2"' in cli.error("sql", "select chi3(1, 2, 3, 4)")


@posix
def test_a_query_reads_a_pipe(store):
    query = "select sum(a) as total from read_csv('/dev/stdin')"
    done = process("sql", query, "--store", store.path, input="a,b\n1,2\n3,4\n")
    assert done.stdout.split() == ["total", "4"]


@posix
def test_a_shell_answers_while_fsel_ingests(pos, world, mid_ingest):
    running, stream = mid_ingest
    command = [*FSEL, "shell", "--store", pos.path, "-csv", "-noheader"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as shell:

        def ask(query):
            print(query, file=shell.stdin, flush=True)
            return int(shell.stdout.readline())

        assert ask("select count(*) from bigrams;") == len(world.bigrams)
        assert pos.clean()["spared"] == 1
        pos.features_pos(ngrams="ngrams", diagnostics=2)  # replaces what the shell reads
        stream.close()
        assert running.wait() == 0
        assert ask("select count(*) from features;") == 72
        assert ask(f".read '{pos.path}/views.sql'\nselect count(*) from features;") == 12
        assert ask("select count(*) from bigrams where source = 'big';") == 1_000_000


def test_ctrl_c_ends_a_long_query(bench, forked):
    bench.reset()
    endless = "sql select(sum(hash(range)))from\trange(10000000000000)"
    stopped = forked(endless, step=0, delay=1, signal=signal.SIGINT)
    assert (stopped["status"], stopped["said"].strip()) == (130, "")


@posix
@pytest.mark.parametrize("name", ["it's", 'a "b" \\n'])
def test_a_shell_with_any_temporary_folder(pos, tmp_path, name):
    (tmp_path / name).mkdir()
    arguments = ["--store", pos.path, "-csv", "-noheader", "-c", "select count(*) from lexicon"]
    shell = process("shell", *arguments, env=os.environ | {"TMPDIR": str(tmp_path / name)})
    assert (shell.stdout, shell.stderr) == ("120\n", "")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["-c", "select g2(5, 5, 5, 5) + count(*) from lexicon"], "120.0"),
        (["-c", ".tables"], "feature_scores"),
        (["-c", "show tables"], "feature_scores"),
        (["-c", "select count(*) from lexicon", "-c", "select 1"], "120"),
    ],
)
def test_a_shell_that_runs_one_command_has_what_it_needs(pos, arguments, expected):
    shell = process("shell", "--store", pos.path, "-csv", "-noheader", *arguments)
    assert expected in shell.stdout
    assert shell.stderr == ""
