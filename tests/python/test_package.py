"""The installed wheel: its documentation, its examples, plugins, and its builds for each CPU."""

import doctest
import importlib
import pickle
import pkgutil
import re
import sys
from pathlib import Path

import horo
import pytest
from conftest import CHECKOUT, output_of, python

MODULES = [
    "horo",
    *(module.name for module in pkgutil.walk_packages(horo.__path__, "horo.") if module.name != "horo._core"),
]


def test_the_examples_in_docstrings():
    results = [doctest.testmod(importlib.import_module(name)) for name in MODULES]
    assert sum(result.failed for result in results) == 0 < sum(result.attempted for result in results)


def test_the_stub_declares_what_the_module_has():
    stub = Path(horo.__file__).with_name("_core.pyi").read_text()
    for owner in (horo._core, horo._core.Monitor, horo._core.Input, horo._core.Session):
        assert all(re.search(rf"\b{name}[(:]", stub) for name in dir(owner) if not name.startswith("_"))


@pytest.mark.parametrize(
    "name, printed",
    [("table", r"R² on new rows: 0\.9"), ("cells", r"stem +0\.\d"), ("ontology", r"toy_poodle.n.01 +poodle.n.01")],
)
def test_example(name, printed):
    assert re.search(printed, output_of(sys.executable, CHECKOUT / "python/examples" / f"{name}.py"))


def test_numpy_is_all_that_it_needs():
    assert (
        python("""
import sys
sys.modules.update(dict.fromkeys(['pandas', 'sklearn', 'scipy', 'matplotlib']))
import horo, pickle
model = pickle.loads(pickle.dumps(horo.Classifier().set_params(epochs=20).fit([[i] for i in range(99)], [0] * 50 + [1] * 49)))
print(model.predict([[3], [90]]), horo.Hierarchy().fit([(1, 0), (2, 0), (3, 1)]).embedding_['name'])""")
        == "[0 1] [1 0 2 3]\n"
    )


def test_a_layer_and_a_geometry_in_cpp_load_from_python(blobs):
    examples = horo.cmake_prefix() / "share/horo/examples"
    output_of("cmake", "-S", examples, "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={horo.cmake_prefix()}")
    output_of("cmake", "--build", "build", "--target", "gate", "torus")
    settings = {"plugins": ["build/libgate.so"], "model.layers": ["exp_map", "mobius_linear", "gate", "mlr"]}
    model = horo.Classifier(settings=settings).fit(*blobs)
    assert pickle.loads(pickle.dumps(model)).score(*blobs) > 0.95
    torus = horo.geometry.Geometry("torus", plugins=["build/libtorus.so"])
    network = horo.Network(geometry=torus, dim=2, epochs=5).fit([(i, (i + 1) % 30) for i in range(30)])
    assert network.distance(0, 9) == pytest.approx(
        network.geometry_.distance(*network.embedding_.loc[[0, 9]].to_numpy())
    )


def test_it_takes_only_the_c_and_cpp_runtimes_from_the_system():
    libraries = re.findall(r"(\S+)\.so\S* => (\S+)", output_of("ldd", horo._core.__file__))
    from_outside = {name for name, path in libraries if not path.startswith(sys.prefix)}
    assert "libc" in from_outside and from_outside <= {"libc", "libm", "libresolv", "libstdc++", "libgcc_s", "libz"}


@pytest.mark.skipif(not (horo.cmake_prefix() / "lib/glibc-hwcaps").exists(), reason="this build is for one CPU")
@pytest.mark.parametrize(
    "hidden, flag, loaded", [("", "avx512vl", "AVX-512"), ("-AVX512F", "avx2", "AVX2"), ("-AVX2", "sse2", "baseline")]
)
def test_the_widest_build_that_the_cpu_runs_is_loaded(hidden, flag, loaded):
    if flag not in Path("/proc/cpuinfo").read_text():
        pytest.skip(f"this CPU lacks {flag}")
    code = "import horo; print(horo.vector_instructions, horo.run('classifier').metrics['test_accuracy'] > 0.96)"
    assert python(code, {"GLIBC_TUNABLES": f"glibc.cpu.hwcaps={hidden}"}) == f"{loaded} True\n"
