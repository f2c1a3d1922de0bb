"""pip's build backend for doorward.py. Setuptools would have to be fetched, and this installs with no index."""

import base64
import hashlib
import json
import zipfile
from pathlib import Path


def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    version = json.loads(Path("../../package.json").read_bytes())["version"]
    info = f"doorward-{version}.dist-info"
    files = {
        "doorward.py": Path("doorward.py").read_bytes(),
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: doorward\nVersion: {version}\n"
        "Summary: A client for Doorward\nLicense: MIT\nRequires-Python: >=3.9\n".encode(),
        f"{info}/WHEEL": b"Wheel-Version: 1.0\nGenerator: doorward\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    name, record = f"doorward-{version}-py3-none-any.whl", f"{info}/RECORD,,\n"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        for path, content in files.items():
            wheel.writestr(path, content)
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
            record += f"{path},sha256={digest},{len(content)}\n"
        wheel.writestr(f"{info}/RECORD", record)
    return name
