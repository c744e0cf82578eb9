"""The folder of `--config-dir`, as a Hydra plug-in that reads files as people save them."""

import re
from pathlib import Path
from typing import Any

from hydra.core.plugins import Plugins
from hydra.plugins.config_source import ConfigResult, ConfigSource
from omegaconf import OmegaConf

from gonnect.errors import BadInput
from gonnect.files import home_expanded
from gonnect.files.yaml_files import read_yaml_text

from .overrides import quoted


class ConfigFolder(ConfigSource):
    """Hydra's own takes only plain UTF-8, and a `# @package` line only above all comments."""

    @staticmethod
    def scheme() -> str:
        return "gonnect"

    def load_config(self, config_path: str) -> ConfigResult:
        text = read_yaml_text(self._file(config_path))
        line = re.search(r"^\s*#\s*@package\s+(\S+)", text, re.MULTILINE)
        header = {"package": line[1] if line else None}
        return ConfigResult(self.provider, self.full_path(), OmegaConf.create(text), header)

    def available(self) -> bool:
        return self.is_group("")

    def is_group(self, config_path: str) -> bool:
        return Path(self.path, config_path).is_dir()

    def is_config(self, config_path: str) -> bool:
        return self._file(config_path).is_file()

    def list(self, config_path: str, results_filter: Any) -> list[str]:
        return sorted(path.stem for path in Path(self.path, config_path).glob("*.yaml"))

    def _file(self, config_path: str) -> Path:
        return Path(self.path, config_path.removesuffix(".yaml") + ".yaml")


def search_path(folder: str | Path) -> str:
    """The override that has Hydra look there too."""
    if not (path := home_expanded(folder).absolute()).is_dir():
        raise BadInput(f"--config-dir {folder}: there is no such folder")
    Plugins.instance().register(ConfigFolder)
    return f"hydra.searchpath=[{quoted(f'{ConfigFolder.scheme()}://{path}')}]"
