"""`clausegate serve`: keep the local stack up."""

import json
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

from clausegate.adapters.onnx.catalog import ROLES
from clausegate.cli.connection import running_locally
from clausegate.cli.terminal import JsonOption, emit, out
from clausegate.core.errors import ClausegateError

if TYPE_CHECKING:
    from clausegate.cli.local.address import Address


def serve(as_json: JsonOption = False) -> None:
    """Keep the local stack running until Ctrl-C. Other commands find it, and skip their own start."""
    from clausegate.cli.local.home import Home

    home = Home.find()
    with running_locally(models=ROLES, warm=["controller"]) as address:
        places = {
            "api": address.api_url,
            "endpoint": address.endpoint,
            "uploads_bucket": address.resources["UploadsBucket"],
            "env_vars": str(_write_env_vars(address, home.path / "env.json")),
            "logs": str(home.logs),
        }
        if as_json:
            emit(places)
        else:
            out.print("Clausegate is running. Ctrl-C stops it.", style="bold")
            for name, place in places.items():
                out.print(f"  {name.replace('_', ' '):15} {place}", soft_wrap=True)
        while home.is_held("engine"):
            time.sleep(0.5)
        raise ClausegateError(f"The local stack stopped. Nothing that it stored is lost. See {home.logs}.")


def _write_env_vars(address: "Address", path: Path) -> Path:
    """Write the `--env-vars` file that points a `sam local invoke` container at this stack."""
    # On Linux the container shares this computer's loopback, by `--docker-network host`.
    endpoint = address.endpoint.replace("127.0.0.1", "127.0.0.1" if sys.platform == "linux" else "host.docker.internal")
    path.write_text(json.dumps({"Parameters": address.variables | {"CLAUSEGATE_ENDPOINT": endpoint}}, indent=2))
    return path
