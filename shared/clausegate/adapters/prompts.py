"""The prompt files, under `prompts/<checkpoint>/`."""

from collections.abc import Collection, Mapping

from clausegate.adapters.bundle import bundle_root
from clausegate.core.errors import ConfigError
from clausegate.core.prompts import Prompt


def load_prompts(checkpoint: str, variables: Mapping[str, Collection[str]]) -> dict[str, Prompt]:
    """Read `<name>.md` for each name in `variables`, and check that it uses just the variables listed for it."""
    prompts = {}
    for name, expected in variables.items():
        file = f"prompts/{checkpoint}/{name}.md"
        try:
            text = (bundle_root() / file).read_text(encoding="utf-8-sig")
        except OSError as error:
            raise ConfigError(f"{file} cannot be read: {error.strerror}.") from error
        except UnicodeDecodeError as error:
            raise ConfigError(f"{file} is not UTF-8. Save it as UTF-8.") from error
        prompts[name] = Prompt.parse(text, name=file, variables=expected)
    return prompts
