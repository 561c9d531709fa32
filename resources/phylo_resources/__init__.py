"""The files that ship with Phylo: models, fonts, icons, the report template and sample photos."""

from pathlib import Path

ROOT = Path(__file__).parent
FONTS = ROOT / "fonts"
MODELS = ROOT / "models"
PHOTOS = ROOT / "photos"
