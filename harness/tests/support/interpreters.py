"""Virtual environments of a user's own."""

import venv


def interpreter_with(folder, source, name="toy", version="0.1"):
    """It holds one package, which no index has."""
    venv.create(folder, symlinks=True)
    [packages] = folder.glob("lib/*/site-packages")
    (packages / name).mkdir()
    (packages / name / "__init__.py").write_text(source)
    (packages / f"{name}-{version}.dist-info").mkdir()
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    (packages / f"{name}-{version}.dist-info" / "METADATA").write_text(metadata)
    return folder / "bin" / "python"
