"""Input past a limit is refused by name, within 2 GB of memory and 20 s of processor time."""

import gzip
import resource
import struct

import pytest

CAPS = {resource.RLIMIT_AS: 2 << 30, resource.RLIMIT_CPU: 20}


def npy(shape):
    header = f"{{'descr': '<f8', 'fortran_order': True, 'shape': {shape}, }}\n".encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + bytes(64)


def laughs():
    return "a0: &a0 [x, x]\n" + "".join(f"a{i}: &a{i} [{f'*a{i - 1}, ' * 9}]\n" for i in range(1, 30))


def layers_of_ancestors():
    """No chain is long, but each of 30,000 leaves has 5,000 ancestors."""
    return "".join([f"hub,top{i}\n" for i in range(5000)] + [f"leaf{i},hub\n" for i in range(30_000)])


EXPERIMENT, TABLE = ["run", "input"], ["run", "vae", "data.path=input"]
HIERARCHY = ["run", "hierarchy", "data.path=input"]
CASES = {
    "large YAML": (EXPERIMENT, lambda: "# x\n" * 300_000, "more than 1,048,576 bytes"),
    "nested YAML": (EXPERIMENT, lambda: "a: " + "[" * 100 + "]" * 100, "40 levels"),
    "endlessly nested YAML": (EXPERIMENT, lambda: "a: " + "[" * 1_000_000, "not valid YAML"),
    "aliases": (EXPERIMENT, laughs, "with its aliases expanded"),
    "an alias of itself": (EXPERIMENT, lambda: "a: &a [*a]", "with its aliases expanded"),
    "extends cycle": (EXPERIMENT, lambda: "extends: input", "leads back to itself"),
    "long line": (TABLE, lambda: "1," * 50_000_000, "input:1: received a row of more than 16,777,216 bytes"),
    "open quote": (TABLE, lambda: 'a,b\n1,2\n"3,4\n' + "5,6\n" * 5_000_000, "is a quote not closed?"),
    "npy header": (TABLE, lambda: npy((10**9, 10**9)), "damaged or cut off"),
    "npy header of no elements": (TABLE, lambda: npy((0, 10**18))[:-64], "expected an array with rows"),
    "IDX header": (TABLE, lambda: b"\0\0\x08\2" + b"\xff\xff\xff\x7f" * 2, "input: received 0 bytes of data"),
    "word2vec header": (["query", "input", "nearest", "a"], lambda: "999999999 999999999\na 1", "holds that many"),
    "gzip bomb": (TABLE, lambda: gzip.compress(bytes(1 << 26)) * 80, "holds more than"),
    "long chain": (HIERARCHY, lambda: "".join(f"{i},{i + 1}\n" for i in range(100_000)), "100,000,000 pairs"),
    "wide closure": (HIERARCHY, layers_of_ancestors, "100,000,000 pairs"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_file_past_a_limit(horo, tmp_path, case):
    command, make, message = CASES[case]
    contents = make()
    (tmp_path / "input").write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    assert message in horo(*command, "--threads=2", status=2, limits=CAPS)


@pytest.mark.parametrize("settings", [
    ["classifier", "model.layers.1.dim=65536", "model.dim=65536"],
    ["vae", "model.width=1000000"],
    ["hierarchy", "data={type: generated_graph, nodes: 100000}", "model.dim=4096"],
    ["graph", "data.tree_nodes=100000", "model.learned=4096"],
])
def test_a_model_too_large_for_memory(horo, tmp_path, settings):
    message = horo("run", *settings, "--threads=2", "--out", "run", status=2, limits=CAPS)
    assert "training a parameter of shape" in message and "expected at most 2.1 GB" in message
    assert not (tmp_path / "run").exists()


def test_a_checkpoint_that_declares_too_much(horo, tmp_path):
    horo("run", "classifier", "train.epochs=0", "--out", "run")
    checkpoint = tmp_path / "run/checkpoint.safetensors"
    whole = checkpoint.read_bytes()
    nested = b"[" * 1_000_000
    for damaged in (b"\xff" * 8 + whole[8:], whole.replace(b"[128,64]", b"[1e9,64]"), struct.pack("<Q", len(nested)) + nested):
        checkpoint.write_bytes(damaged)
        assert "is damaged or cut off" in horo("eval", "run", "--threads=2", status=2, limits=CAPS)


def test_the_shuffled_columns_of_a_very_wide_table_are_matched(horo, tmp_path):
    columns = range(100_000)
    for name, order in (("train", columns), ("new", columns[::-1])):
        rows = [[f"gene{j}" for j in order]] + [[str((i * j) % 7) for j in order] for i in range(6)]
        (tmp_path / name).write_text("".join(",".join(row) + "\n" for row in rows))
    horo("run", "vae", "data.path=train", "model.width=4", "train.epochs=0", "model.importance_samples=1", "--out", "run")
    assert horo("apply", "run", "new", "--threads=2", limits=CAPS) == horo("apply", "run", "train")
