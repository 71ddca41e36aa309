"""Virtual environments of a user's own."""

import venv


def interpreter_with(folder, source, name="toy"):
    """It holds one package, which no index has."""
    venv.create(folder, symlinks=True)
    [packages] = folder.glob("lib/*/site-packages")
    (packages / name).mkdir()
    (packages / name / "__init__.py").write_text(source)
    (packages / f"{name}-0.1.dist-info").mkdir()
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: 0.1\n"
    (packages / f"{name}-0.1.dist-info" / "METADATA").write_text(metadata)
    return folder / "bin" / "python"
