"""The one place where use cases meet AWS, the models and the config. Each part is made on first use."""

import os
from functools import cache, cached_property
from typing import TYPE_CHECKING

from clausegate.adapters.aws import Aws
from clausegate.adapters.bundle import load_config
from clausegate.adapters.dynamodb import Records
from clausegate.adapters.s3 import Bucket
from clausegate.adapters.workflow import Workflow
from clausegate.app.catalog import Catalogs
from clausegate.app.keys import MODELS_PREFIX
from clausegate.core.ports import Models
from clausegate.core.settings import Settings

if TYPE_CHECKING:
    from clausegate.app.library import Library
    from clausegate.controller.config import ControllerConfig
    from clausegate.gate import GateConfig


class Services:
    """Imports are inside the properties, as a function's layers hold only the libraries that it needs."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.aws = Aws(endpoint=settings.endpoint)
        self.records = Records(self.aws, prefix=settings.table_prefix)
        self.uploads = Bucket(self.aws, settings.uploads_bucket)
        self.derived = Bucket(self.aws, settings.derived_bucket)
        self.workflow = Workflow(self.aws, settings.workflow_arn)

    @cached_property
    def models(self) -> Models:
        from clausegate.adapters.onnx import open_models

        return open_models(lambda name, path: self.derived.download(MODELS_PREFIX + name, path))

    @cached_property
    def model_fingerprints(self) -> dict[str, str]:
        from clausegate.adapters.onnx.catalog import fingerprints

        return fingerprints()

    @cached_property
    def catalogs(self) -> Catalogs:
        return Catalogs(self.records, embedder=self.model_fingerprints["embedder"])

    @cached_property
    def library(self) -> "Library":
        from clausegate.app.library import Library

        return Library(self.derived)

    @cached_property
    def gate_config(self) -> "GateConfig":
        from clausegate.gate import GateConfig

        return load_config("gate.yaml", GateConfig)

    @cached_property
    def controller_config(self) -> "ControllerConfig":
        from clausegate.controller.config import ControllerConfig

        return load_config("controller.yaml", ControllerConfig)


@cache
def services() -> Services:
    """Give the function's services, which live as long as it stays warm."""
    return Services(Settings.from_environment(os.environ))
