"""The controller's config, which stands in two files."""

from clausegate.adapters.bundle import load_config
from clausegate.controller.config import ControllerConfig
from clausegate.evidence.weights import Thesaurus


def load_controller_config() -> ControllerConfig:
    config, thesaurus = load_config("controller.yaml", ControllerConfig), load_config("thesaurus.yaml", Thesaurus)
    return config.model_copy(update={"fusion": config.fusion.model_copy(update={"thesaurus": thesaurus.senses})})
