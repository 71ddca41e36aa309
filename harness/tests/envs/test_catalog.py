"""GPU locks, and the moving environments."""

import os
import shutil

import pytest
import toy

from errdiff.envs import catalog


@pytest.fixture
def own_envs(toy_world, tmp_path, monkeypatch):
    """A folder of environments, an index and a cache that the test may change."""
    shutil.copytree(toy_world["ERRDIFF_ENVS"], tmp_path / "envs")
    toy.publish_toylib(tmp_path / "index", "1.0", toy.MESSAGES["1.0"])
    monkeypatch.setenv("ERRDIFF_ENVS", str(tmp_path / "envs"))
    monkeypatch.setenv("ERRDIFF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("UV_DEFAULT_INDEX", (tmp_path / "index").as_uri())
    monkeypatch.chdir(tmp_path)
    return tmp_path / "envs"


def test_a_gpu_lock_is_asked_for_and_keeps_the_cpu_locks_versions(own_envs, errdiff, tmp_path):
    toy.publish_toylib(tmp_path / "index", "2.0", "'newer'")
    toy.publish(tmp_path / "index", "toycuda", "1.0", "")
    with (own_envs / "toy-1" / "spec.toml").open("a") as spec:
        spec.write('[gpu]\npackages = ["toylib", "toycuda"]\n')
    assert "run `errdiff env lock toy-1 --gpu`" in errdiff("env", "--gpu").err
    assert errdiff("env", "lock", "--gpu").code == 0
    assert catalog.choose(["toy-1"], gpu=True)[0].packages == {"toycuda": "1.0", "toylib": "1.0"}
    assert catalog.choose(["toy-1"])[0].packages == {"toylib": "1.0"}


def test_a_moving_environment_follows_releases_only_when_named(own_envs, tmp_path):
    folder = own_envs / "toy-newest"
    folder.mkdir()
    (folder / "spec.toml").write_text('moving = true\npackages = ["toylib>=1.0rc0"]\n')
    assert [environment.name for environment in catalog.choose()] == ["toy-1", "toy-2"]
    first = catalog.load(folder)
    toy.publish_toylib(tmp_path / "index", "3.0rc1", "'newest'")
    assert catalog.load(folder) == first
    assert not first.binds_snapshots
    os.utime(catalog.lock_path(folder), (0, 0))
    assert catalog.choose(["toy-newest"])[0].packages == {"toylib": "3.0rc1"}
    assert [path.name for path in folder.iterdir()] == ["spec.toml"]
